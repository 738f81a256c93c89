// Gives the main loop the loaders for one slice of one tile, of a GEMM or of a convolution.
#pragma once

#include "sabre/device/multistage/gather_loader.cuh"
#include "sabre/device/multistage/main_loop.cuh"
#include "sabre/device/multistage/tile_loader.cuh"
#include "sabre/device/store_tile.cuh"

namespace sabre::multistage {

template <class Warp, OperandTile T>
using MatrixLoader = TileLoader<T, typename Warp::template SharedTile<T>>;

template <Config C, class Warp>
__forceinline__ void multiply_operands(Warp& warp, const Params& params, TileOrigin origin,
                                       DepthSlices::Slice slice, int thread, char* shared) {
  const MatrixLoader<Warp, C.a()> a(params.a, origin.batch, params.output.m, origin.row,
                                    slice.first, thread);
  const MatrixLoader<Warp, C.b()> b(params.b, origin.batch, params.output.n, origin.column,
                                    slice.first, thread);
  multiply_slice<C>(warp, a, b, slice, shared);
}

template <class Warp, OperandTile T, conv::OperandView V>
__forceinline__ auto tensor_loader(const MatrixRef& tensor, const conv::Gather& gather, int group,
                                   int row, int k, int thread) {
  if constexpr (V.gathered) {
    const Plane start{tensor.data, group * tensor.batch_stride};
    return GatherLoader<T, V, typename Warp::template SharedTile<T>>(gather, start, row, k, thread);
  } else {
    return MatrixLoader<Warp, T>(tensor, group, gather.rows, row, k, thread);
  }
}

template <Config C>
__forceinline__ conv::Batch batch_of(const ConvParams& params, int number) {
  if constexpr (C.has_residues()) {
    constexpr int rank = conv::rank_of(C.signature.a.layout);
    return params.product.residue<rank>(params.output.pixels.of_batch<rank>(number));
  } else {
    return params.product.group(number);
  }
}

template <Config C, class Warp>
__forceinline__ void multiply_operands(Warp& warp, const ConvParams& params, TileOrigin origin,
                                       DepthSlices::Slice slice, int thread, char* shared) {
  const conv::Batch batch = batch_of<C>(params, origin.batch);
  if constexpr (C.has_residues()) {
    // Tiles and slices are counted for the largest residue. Without taps the sums stay zero.
    if (origin.row >= batch.a.rows || slice.first >= batch.depth) return;
    slice = slice.within(batch.depth, C.tile.k);
  }
  const auto a = tensor_loader<Warp, C.a(), conv::view_of_a(C.signature)>(
      params.a, batch.a, batch.group, origin.row, slice.first, thread);
  const auto b = tensor_loader<Warp, C.b(), conv::view_of_b(C.signature)>(
      params.b, batch.b, batch.group, origin.column, slice.first, thread);
  multiply_slice<C>(warp, a, b, slice, shared);
}

}  // namespace sabre::multistage
