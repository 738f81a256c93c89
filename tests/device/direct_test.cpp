// The index arithmetic of the direct convolution kernels, against the definitions.
#include <set>
#include <tuple>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "sabre/device/direct/params.h"

namespace sabre::direct {
namespace {

int draw(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

Window draw_window(bool backward, int pad) {
  const int stride = draw(1, 4);
  return {draw(1, 9), stride, draw(1, 3), backward, backward ? pad % stride : 0};
}

Config draw_config() {
  const MatrixFormat format{NumericType::f16, Layout::nhwc};
  return {.signature = {ProblemKind::fprop, format, format, format, format},
          .tiling = {2 * draw(1, 4), draw(0, 1) == 0 ? 8 : 32, 4 * draw(1, 2), 2},
          .down = draw_window(false, 0),
          .across = draw_window(false, 0),
          .group = 1 << draw(0, 5),
          .flipped = draw(0, 1) == 1};
}

RC_GTEST_PROP(DirectWindow, JoinsTheInputAndOutputThatATapJoins, (bool backward)) {
  const int pad = draw(0, 12);
  const Window window = draw_window(backward, pad);
  const int position = draw(0, 20);
  const int tap = draw(0, window.taps - 1);
  const int source = position * window.step() + window.offset(tap) - window.margin(pad);
  const int result = position * window.phases() + window.phase(tap);
  const int input = backward ? result : source;
  const int output = backward ? source : result;
  RC_ASSERT(input == output * window.stride - pad + tap * window.dilation);
  RC_ASSERT(window.phase(tap) >= 0 && window.phase(tap) < window.phases());
}

RC_GTEST_PROP(DirectWindow, EachPositionReadsOneLineOfTheHaloThroughEachTap, (bool backward)) {
  const Window window = draw_window(backward, draw(0, 3));
  const int positions = draw(1, 8);
  const int tap = draw(0, window.taps - 1);
  int next = 0;
  for (int line = 0; line < window.halo(positions); ++line) {
    const int reader = window.reader(line, tap, positions);
    if (reader < 0) continue;
    RC_ASSERT(reader == next);
    RC_ASSERT(line == reader * window.step() + window.offset(tap));
    ++next;
  }
  RC_ASSERT(next == positions);
}

RC_GTEST_PROP(DirectConfig, OneAddressAndConstantsReachEveryPairOfTerms, ()) {
  const Config config = draw_config();
  const Pixel position = config.position(draw(0, 1), draw(0, run_length - 1));
  const int own = draw(0, config.tiling.chunks - 1);
  const int term = draw(0, config.terms() - 1);
  RC_ASSERT(config.term_offset(position, term % 2, own) + config.line_offset(0, term / 2 * 2) ==
            config.term_offset(position, term, own));
  RC_ASSERT(config.term_offset(position, term, own) < config.halo().bytes());
}

RC_GTEST_PROP(DirectConfig, AWarpCoversTheFilterOfItsChannelsOnce, ()) {
  const Config config = draw_config();
  const int own = draw(0, config.tiling.chunks - 1);
  std::multiset<int> covered;
  for (int i = 0; i < config.down.taps * config.terms() * 64; ++i) {
    const int term = i / 64 % config.terms();
    const int k = 8 * own + i % 8;
    const int c = 8 * config.chunk_of(term, own) + i / 8 % 8;
    if (k / config.group != c / config.group) continue;
    covered.insert(config.filter_index(k, c, i / 64 / config.terms(), term));
  }
  int next = own * config.filter_elements_per_chunk();
  for (const int index : covered) RC_ASSERT(index == next++);
  RC_ASSERT(next == (own + 1) * config.filter_elements_per_chunk());
}

RC_GTEST_PROP(DirectConfig, HalfAWarpLeavesItsSumsInDifferentBanks, ()) {
  const Config config = draw_config();
  const int own = draw(0, config.tiling.chunks - 1);
  std::set<int> banks;
  for (int lane = 0; lane < lanes / 2; ++lane) {
    banks.insert(config.sum_offset(config.position(0, lane / 4), own, lane % 4 * 2) / 8 % 16);
  }
  RC_ASSERT(banks.size() == 16U);
}

RC_GTEST_PROP(DirectSchedule, TheWorkersTakeEachTileOnce, ()) {
  const int images = draw(1, 4);
  const int down = draw(1, 5);
  const int across = draw(1, 5);
  const int tiles = images * down * across;
  const Schedule schedule{.workers = FastDivisor(draw(1, tiles)),
                          .tiles_down = FastDivisor(down),
                          .tiles_across = FastDivisor(across),
                          .tiles = tiles};
  std::set<std::tuple<int, int, int>> taken;
  for (int worker = 0; worker < schedule.workers.value(); ++worker) {
    for (int turn = 0; turn < schedule.turns(worker); ++turn) {
      const Place place = schedule.origin({.rows = 7, .columns = 16}, worker, turn);
      RC_ASSERT(place.image < images);
      RC_ASSERT(place.pixel.row < 7 * down && place.pixel.column < 16 * across);
      RC_ASSERT(taken.insert({place.image, place.pixel.row, place.pixel.column}).second);
    }
  }
  RC_ASSERT(std::ssize(taken) == tiles);
}

TEST(DirectImageSize, NumbersOnlyThePixelsOfTheImage) {
  const ImageSize size{.height = 5, .width = 7};
  const Place corner{.image = 2, .pixel = {-1, -2}};
  EXPECT_EQ(size.number(corner, {1, 2}), 70);
  EXPECT_EQ(size.number(corner, {5, 8}), 104);
  for (const Pixel outside : {Pixel{0, 2}, {1, 1}, {6, 2}, {1, 9}}) {
    EXPECT_EQ(size.number(corner, outside), -1);
  }
}

}  // namespace
}  // namespace sabre::direct
