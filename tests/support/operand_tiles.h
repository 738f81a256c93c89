// Operand tiles that between them take every path of the mma.sync and SIMT loaders.
#pragma once

#include <array>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sabre/device/multistage/operand_tile.h"

namespace sabre::support {

using multistage::OperandTile;

constexpr OperandTile mma_tile(NumericType type, Layout layout, int rows, int depth, int warps = 4,
                               int alignment = 0) {
  return {.format = {type, layout},
          .rows = rows,
          .depth = depth,
          .alignment = alignment == 0 ? full_alignment(type) : alignment,
          .warps = warps};
}

constexpr OperandTile simt_tile(NumericType type, Layout layout, int rows, int depth) {
  OperandTile tile = mma_tile(type, layout, rows, depth, 8);
  tile.simt = true;
  return tile;
}

constexpr auto interleaved_tiles = std::array{
    mma_tile(NumericType::s8, Layout::nk32, 128, 64),
    mma_tile(NumericType::s8, Layout::nk32, 256, 128, 2),
    mma_tile(NumericType::s8, Layout::nk32, 48, 96, 8, 4),
    mma_tile(NumericType::s4, Layout::nk64, 256, 128, 8),
    mma_tile(NumericType::s4, Layout::nk64, 32, 256, 4, 1),
};

constexpr auto plain_tiles = std::array{
    mma_tile(NumericType::s4, Layout::row, 128, 128),
    mma_tile(NumericType::s4, Layout::column, 32, 128),
    mma_tile(NumericType::s4, Layout::column, 128, 128),
    mma_tile(NumericType::s4, Layout::column, 256, 64, 8, 1),
    mma_tile(NumericType::s8, Layout::row, 64, 32),
    mma_tile(NumericType::s8, Layout::column, 16, 128),
    mma_tile(NumericType::s8, Layout::column, 64, 64),
    mma_tile(NumericType::s8, Layout::column, 256, 64, 8),
    mma_tile(NumericType::f16, Layout::row, 256, 32, 8),
    mma_tile(NumericType::f16, Layout::row, 16, 64, 8, 2),
    mma_tile(NumericType::f16, Layout::column, 128, 32),
    mma_tile(NumericType::f16, Layout::column, 96, 48, 6, 4),
    mma_tile(NumericType::tf32, Layout::row, 128, 16),
    mma_tile(NumericType::tf32, Layout::column, 16, 32),
    mma_tile(NumericType::tf32, Layout::column, 160, 16, 4, 1),
    mma_tile(NumericType::f64, Layout::row, 64, 8),
    mma_tile(NumericType::f64, Layout::row, 128, 16, 8, 1),
    mma_tile(NumericType::f64, Layout::column, 128, 16, 8),
    mma_tile(NumericType::cf64, Layout::row, 64, 8),
    mma_tile(NumericType::cf64, Layout::column, 48, 4),
};

constexpr auto simt_tiles = std::array{
    simt_tile(NumericType::f16, Layout::row, 256, 8),
    simt_tile(NumericType::f32, Layout::row, 128, 8),
    simt_tile(NumericType::f32, Layout::row, 64, 16),
    simt_tile(NumericType::f32, Layout::column, 256, 8),
    simt_tile(NumericType::cf32, Layout::row, 64, 8),
    simt_tile(NumericType::f64, Layout::column, 48, 8),
    simt_tile(NumericType::cf64, Layout::row, 32, 8),
};

inline std::string describe(const OperandTile& tile) {
  return fmt::format("{}:{} {}x{} align{} on {} warps", name(tile.format.element),
                     name(tile.format.layout), tile.rows, tile.depth, tile.alignment, tile.warps);
}

/// Calls `check.template operator()<tile>()` for each of `Tiles`.
template <const auto& Tiles, class Check>
void for_each_tile(Check check) {
  const auto check_one = [&]<size_t I>() {
    SCOPED_TRACE(describe(Tiles[I]));
    check.template operator()<Tiles[I]>();
  };
  [&]<size_t... I>(std::index_sequence<I...>) { (check_one.template operator()<I>(), ...); }
  (std::make_index_sequence<Tiles.size()>{});
}

}  // namespace sabre::support
