#include "sabre/catalogue/wgmma/tensor_maps.h"

#include "sabre/device/wgmma/params.h"

namespace sabre::wgmma {

MappedMatrix map_matrix(Gpu& gpu, const PlacedMatrix& placed, int64_t length, Box box,
                        bool round_to_tf32) {
  const auto& [matrix, ref] = placed;
  const int element_bytes = bits(matrix.format.element) / 8;
  const uint64_t base = reinterpret_cast<uintptr_t>(ref.data) >> fine_shift << fine_shift;
  const Plane last_plane = ref.plane(static_cast<int>(matrix.batches) - 1, matrix.planes - 1);
  const MatrixCoordinates last = matrix_coordinates(byte_offset(last_plane, element_bytes, base));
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
      // Fetching ahead pays when the rest of a line is soon needed, and else delays the first box.
      .l2_promotion_bytes = length * element_bytes <= 1024 ? 256 : 128};
  return {gpu.encode(shape), base};
}

}  // namespace sabre::wgmma
