#include "sabre/catalogue/wgmma/tensor_maps.h"

#include "sabre/device/wgmma/params.h"

namespace sabre::wgmma {
namespace {

// The matrices of a pointer table may be anywhere, so their map spans the address space.
constexpr uint64_t lowest_address = 4096;
constexpr uint64_t address_range = uint64_t{1} << 52;

}  // namespace

MappedMatrix map_matrix(Gpu& gpu, const PlacedMatrix& placed, int64_t length, Box box,
                        bool round_to_tf32) {
  const auto& [matrix, ref] = placed;
  const int element_bytes = bits(matrix.format.element) / 8;
  uint64_t base = lowest_address;
  uint64_t last_offset = address_range;
  if (ref.table_batches == 0) {
    base = reinterpret_cast<uintptr_t>(ref.data) >> fine_shift << fine_shift;
    const Plane last = ref.plane(static_cast<int>(matrix.batches) - 1, matrix.planes - 1);
    last_offset = byte_offset(last, element_bytes, base);
  }
  const MatrixCoordinates last = matrix_coordinates(last_offset);
  const uint64_t fine_extent =
      last.coarse == 0 ? last.fine + 1 : uint64_t{1} << (coarse_shift - fine_shift);
  const int64_t line_stride = matrix.lines() > 1 ? matrix.ld : length;

  const TensorMapShape shape{
      .base = reinterpret_cast<const void*>(base),  // NOLINT(performance-no-int-to-ptr): not read
      .element_bytes = element_bytes,
      .round_to_tf32 = round_to_tf32,
      .rank = 4,
      .extents = {static_cast<uint64_t>(length), static_cast<uint64_t>(matrix.lines()), fine_extent,
                  static_cast<uint64_t>(last.coarse) + 1},
      .stride_bytes = {round_up<uint64_t>(line_stride * element_bytes, 16),
                       uint64_t{1} << fine_shift, uint64_t{1} << coarse_shift},
      .box = {static_cast<uint32_t>(box.line_bytes / element_bytes),
              static_cast<uint32_t>(box.lines), 1, 1},
      .swizzle_bytes = box.line_bytes,
      .l2_promotion_bytes = 256};
  return {gpu.encode(shape), base};
}

}  // namespace sabre::wgmma
