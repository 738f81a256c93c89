#include "sabre/reference/product/host_product.h"

#include <algorithm>
#include <array>
#include <vector>

#include "sabre/core/shared/integers.h"

#ifdef __x86_64__
#define SABRE_WIDEST_VECTORS __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define SABRE_WIDEST_VECTORS
#endif

namespace sabre::reference {
namespace {

// A patch of sums stays in registers, and the strips of a block in the second-level cache.
constexpr int64_t patch_rows = 8;
constexpr int64_t patch_columns = 6;
constexpr int64_t block_rows = 256;
constexpr int64_t block_columns = 384;
constexpr int64_t block_depth = 192;

using Patch = std::array<std::array<double, patch_rows>, patch_columns>;

struct Range {
  int64_t first = 0;
  int64_t count = 0;
};

Range range_from(int64_t first, int64_t most, int64_t extent) {
  return {first, std::min(most, extent - first)};
}

/// Copies part of a matrix as strips of `Height` rows, each one column after another. The last
/// strip repeats the last row, whose sums are then dropped.
template <int64_t Height>
void copy_strips(const Packed& from, int64_t batch, Range across, Range depth,
                 std::vector<double>& strips) {
  strips.resize(round_up(across.count, Height) * depth.count);
  const double* corner = from.data + from.index(across.first, depth.first, batch);
  const int64_t row_step = from.row_step();
  const int64_t column_step = from.column_step();
  double* to = strips.data();
  for (int64_t top = 0; top < across.count; top += Height) {
    for (int64_t column = 0; column < depth.count; ++column) {
      for (int64_t i = 0; i < Height; ++i) {
        *to++ = corner[std::min(top + i, across.count - 1) * row_step + column * column_step];
      }
    }
  }
}

SABRE_WIDEST_VECTORS void multiply_strips(const double* a, const double* b, int64_t depth,
                                          Patch& result) {
  Patch patch{};
  for (int64_t k = 0; k < depth; ++k) {
#pragma GCC unroll 6
    for (int64_t j = 0; j < patch_columns; ++j) {
#pragma omp simd
      for (int64_t i = 0; i < patch_rows; ++i) {
        patch[j][i] += a[k * patch_rows + i] * b[k * patch_columns + j];
      }
    }
  }
  result = patch;
}

void add_patch(const Product& product, int64_t batch, Range rows, Range columns,
               const Patch& patch) {
  for (int64_t j = 0; j < columns.count; ++j) {
    double* column = product.sum.data + product.sum.index(rows.first, columns.first + j, batch);
    for (int64_t i = 0; i < rows.count; ++i) column[i] += product.sign * patch[j][i];
  }
}

/// One thread's copies of the operands of a block.
struct Strips {
  std::vector<double> a;
  std::vector<double> b;
};

void add_block(const Product& product, int64_t batch, Range rows, Range columns, Strips& strips) {
  for (int64_t first_k = 0; first_k < product.a.columns; first_k += block_depth) {
    const Range depth = range_from(first_k, block_depth, product.a.columns);
    copy_strips<patch_rows>(product.a, batch, rows, depth, strips.a);
    copy_strips<patch_columns>(product.b.transposed(), batch, columns, depth, strips.b);
    for (int64_t j = 0; j < columns.count; j += patch_columns) {
      for (int64_t i = 0; i < rows.count; i += patch_rows) {
        Patch patch;
        multiply_strips(&strips.a[i * depth.count], &strips.b[j * depth.count], depth.count, patch);
        add_patch(product, batch, range_from(rows.first + i, patch_rows, product.sum.rows),
                  range_from(columns.first + j, patch_columns, product.sum.columns), patch);
      }
    }
  }
}

}  // namespace

void add_on_host(const Product& product) {
  const Packed& sum = product.sum;
  constexpr int64_t worth_threads = 1 << 20;
#pragma omp parallel if (sum.part_size() > worth_threads / product.a.columns)
  {
    Strips strips;
#pragma omp for collapse(3) schedule(guided)
    for (int64_t batch = 0; batch < sum.batches; ++batch) {
      for (int64_t left = 0; left < sum.columns; left += block_columns) {
        for (int64_t top = 0; top < sum.rows; top += block_rows) {
          add_block(product, batch, range_from(top, block_rows, sum.rows),
                    range_from(left, block_columns, sum.columns), strips);
        }
      }
    }
  }
}

}  // namespace sabre::reference
