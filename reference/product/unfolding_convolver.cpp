#include "sabre/reference/product/unfolding_convolver.h"

#include <algorithm>

#include "sabre/reference/jobs.h"
#include "sabre/reference/shared/windows.h"

namespace sabre::reference {
namespace {

/// Enough for the product of one band to fill a GPU.
constexpr int64_t band_values = int64_t{1} << 24;

/// Those of its window, and its own.
int64_t values_per_pixel(const ConvGeometry& geometry) {
  return geometry.taps() * geometry.c + geometry.k;
}

int64_t band_pixels(const ConvGeometry& geometry) {
  return std::clamp<int64_t>(band_values / values_per_pixel(geometry), 1,
                             geometry.n * geometry.output_pixels());
}

/// The geometry under which each window is one pixel of the output.
ConvGeometry pointwise_over_output(ConvGeometry geometry) {
  geometry.c = geometry.k;
  for (ConvAxis& axis : geometry.axes) axis = {.input = axis.output, .output = axis.output};
  return geometry;
}

Windows band(const ConvGeometry& geometry, int64_t first_pixel, int64_t pixels, double* memory) {
  return {.geometry = geometry,
          .first_pixel = static_cast<int>(first_pixel),
          .matrices = {memory, pixels, geometry.taps() * geometry.group_c(), geometry.groups,
                       /*column_major=*/false}};
}

Packed filter_matrices(const ConvGeometry& geometry, double* filter) {
  return {filter, geometry.group_k(), geometry.taps() * geometry.group_c(), geometry.groups,
          /*column_major=*/false};
}

class UnfoldingConvolver final : public Convolver {
 public:
  UnfoldingConvolver(Workbench& workbench, Multiplier& multiplier)
      : workbench_(workbench), multiplier_(multiplier) {}

  void add(const Convolution& convolution) override {
    const ConvGeometry& geometry = convolution.geometry;
    const Buffer memory = workbench_.device().allocate(unfolding_bytes(geometry));
    auto* values = reinterpret_cast<double*>(memory.get());
    const int64_t all_pixels = geometry.n * geometry.output_pixels();
    for (int64_t first = 0; first < all_pixels; first += band_pixels(geometry)) {
      const int64_t pixels = std::min(band_pixels(geometry), all_pixels - first);
      add_band(convolution, band(geometry, first, pixels, values + pixels * geometry.k),
               band(pointwise_over_output(geometry), first, pixels, values));
    }
  }

 private:
  void add_band(const Convolution& convolution, const Windows& activation, const Windows& output) {
    const auto& [direction, geometry, a, b, sum, sign] = convolution;
    if (direction == ProblemKind::fprop) {
      add_folded(unfold(activation, a), filter_matrices(geometry, b).transposed(), output,
                 convolution);
    } else if (direction == ProblemKind::dgrad) {
      add_folded(unfold(output, a), filter_matrices(geometry, b), activation, convolution);
    } else {
      multiplier_.add(with_column_major_sum({unfold(output, a).transposed(), unfold(activation, b),
                                             filter_matrices(geometry, sum), sign}));
    }
  }

  Packed unfold(const Windows& windows, const double* tensor) {
    run(workbench_, Unfold{windows, tensor});
    return windows.matrices;
  }

  /// Makes `windows` the product of `left` and `right`, and adds them to the convolution's sum.
  void add_folded(const Packed& left, const Packed& right, const Windows& windows,
                  const Convolution& convolution) {
    const Packed& product = windows.matrices;
    workbench_.device().set_bytes(product.data, 0, product.part_size() * sizeof(double));
    multiplier_.add(with_column_major_sum({left, right, product, convolution.sign}));
    run(workbench_, Fold{windows, convolution.sum});
  }

  Workbench& workbench_;
  Multiplier& multiplier_;
};

}  // namespace

int64_t unfolding_bytes(const ConvGeometry& geometry) {
  return band_pixels(geometry) * values_per_pixel(geometry) * static_cast<int64_t>(sizeof(double));
}

std::unique_ptr<Convolver> make_unfolding_convolver(Workbench& workbench, Multiplier& multiplier) {
  return std::make_unique<UnfoldingConvolver>(workbench, multiplier);
}

}  // namespace sabre::reference
