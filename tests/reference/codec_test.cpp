#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "sabre/reference/memory/describe.h"

namespace sabre::reference {
namespace {

using enum NumericType;

struct Known {
  NumericType type;
  double value;
  uint64_t code;
};

TEST(Codec, MatchesKnownBitPatterns) {
  const std::vector<Known> known = {{f16, 1, 0x3c00},
                                    {f16, -2, 0xc000},
                                    {f16, 65504, 0x7bff},
                                    {f16, 0x1p-24, 0x0001},
                                    {bf16, 1, 0x3f80},
                                    {bf16, -3.140625, 0xc049},
                                    {bf16, 0x1p-133, 0x0001},
                                    {fe4m3, 448, 0x7e},
                                    {fe4m3, -1.125, 0xb9},
                                    {fe4m3, 0x1p-9, 0x01},
                                    {fe5m2, 57344, 0x7b},
                                    {fe5m2, 0x1p-16, 0x01},
                                    {tf32, 1 + 0x1p-10, 0x3f802000},
                                    {f32, 0.1F, 0x3dcccccd},
                                    {f64, -0.1, 0xbfb999999999999a},
                                    {s4, -8, 0x8},
                                    {u4, 15, 0xf},
                                    {s8, -1, 0xff},
                                    {u8, 200, 200},
                                    {s32, -2, 0xfffffffe}};
  for (const auto& [type, value, code] : known) {
    const Codec codec = make_codec(type);
    EXPECT_EQ(codec.encode(codec.round(value)), code) << name(type) << ' ' << value;
    EXPECT_EQ(codec.decode(code), value) << name(type) << ' ' << code;
  }
}

TEST(Codec, KnowsNanAndInfinity) {
  for (const NumericType type : {fe4m3, fe5m2, f16, bf16, tf32, f32, f64}) {
    EXPECT_TRUE(std::isnan(make_codec(type).decode(make_codec(type).mask()))) << name(type);
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(make_codec(f16).decode(0xfc00), -infinity);
  EXPECT_EQ(make_codec(fe5m2).decode(0x7c), infinity);
  EXPECT_EQ(make_codec(fe4m3).decode(0x78), 256);
}

TEST(Codec, RoundsToTheNearestNeighbourWithTiesToEven) {
  for (const NumericType type : {fe4m3, fe5m2, f16, bf16, u8}) {
    const Codec codec = make_codec(type);
    for (uint64_t code = 0; code < codec.encode(codec.largest); ++code) {
      const double low = codec.decode(code);
      const double high = codec.decode(code + 1);
      const double middle = (low + high) / 2;
      ASSERT_EQ(codec.encode(codec.round(middle)), code + code % 2) << name(type);
      ASSERT_EQ(codec.round(std::nextafter(middle, low)), low) << name(type);
      ASSERT_EQ(codec.round(std::nextafter(middle, high)), high) << name(type);
    }
  }
}

TEST(Codec, StopsAtTheEndsOfItsRange) {
  EXPECT_EQ(make_codec(fe4m3).round(1000), 448);
  EXPECT_EQ(make_codec(s4).round(-8.6), -8);
  EXPECT_EQ(make_codec(s8).round(127.5), 127);
  EXPECT_EQ(make_codec(u8).round(-3), 0);
}

}  // namespace
}  // namespace sabre::reference
