#include <set>

#include <gtest/gtest.h>

#include "sabre/device/wgmma/operand_tile.h"
#include "sabre/device/wgmma/params.h"

namespace sabre::wgmma {
namespace {

TEST(WgmmaSwizzle, MovesChunksAsTheHardwareDoes) {
  for (uint32_t row = 0; row < 16; ++row) {
    EXPECT_EQ(swizzled(row * 128 + 16 + 3, 128), row * 128 + (1 ^ row % 8) * 16 + 3);
    EXPECT_EQ(swizzled(row * 64 + 16, 64), row * 64 + (1 ^ row / 2 % 4) * 16);
    EXPECT_EQ(swizzled(row * 32 + 16, 32), row * 32 + (1 ^ row / 4 % 2) * 16);
  }
}

TEST(WgmmaSwizzle, TheEightLinesOfAMatrixStoreFallInDifferentBanks) {
  for (uint32_t chunk = 0; chunk < 8; ++chunk) {
    std::set<uint32_t> banks;
    for (uint32_t line = 8; line < 16; ++line)
      banks.insert(swizzled(line * 128 + chunk * 16, 128) % 128);
    EXPECT_EQ(banks.size(), 8);
  }
}

TEST(WgmmaOperandTile, KMajorStepsAlongALineThenToTheNextSlab) {
  const OperandTile tile{.extent = 128, .depth = 128, .element_bytes = 2, .k_major = true};
  EXPECT_EQ(tile.descriptor(), 0x4000004000010000);
  EXPECT_EQ(tile.offset(0, 3), 96);
  EXPECT_EQ(tile.offset(0, 4), 128 * 128);
  EXPECT_EQ(tile.offset(64, 0), 8192);
}

TEST(WgmmaOperandTile, MnMajorTakesTheWidestSwizzleThatDividesIt) {
  OperandTile tile{.extent = 160, .depth = 64, .element_bytes = 2, .k_major = false};
  EXPECT_EQ(tile.descriptor(), 0x8000002001000000);
  EXPECT_EQ(tile.offset(0, 1), 1024);
  EXPECT_EQ(tile.offset(64, 0), 128 * 64);
  tile.extent = 48;
  EXPECT_EQ(tile.descriptor() >> 32, 0xC0000010);
  tile.extent = 24;
  EXPECT_FALSE(tile.is_loadable());
}

TEST(WgmmaTensorMap, TheTwoOuterCoordinatesSpellAByteOffset) {
  const MatrixCoordinates coordinates = matrix_coordinates(0x7F12'FFFF'FFF0);
  EXPECT_EQ(coordinates.coarse, 0x7F12);
  EXPECT_EQ(coordinates.fine, 0x0FFF'FFFF);
}

}  // namespace
}  // namespace sabre::wgmma
