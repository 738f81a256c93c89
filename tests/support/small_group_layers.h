// Depthwise and small-group convolutions, as networks have them.
#pragma once

#include <vector>

#include "sabre/core/problem.h"

namespace sabre::support {

/// Channels-last, and padded by half its filter's span.
struct Layer {
  NumericType type = NumericType::f16;
  int channels = 192;
  int group = 1;
  int rows = 3;  ///< Of the filter.
  int columns = 3;
  int stride = 1;
  int dilation = 1;
  int height = 28;
  int width = 28;

  Problem problem(ProblemKind direction) const {
    const MatrixFormat format{type, Layout::nhwc};
    return make_conv_problem({direction, format, format, format, format},
                             {.n = 32,
                              .c = channels,
                              .k = channels,
                              .groups = channels / group,
                              .axes = {{}, axis(height, rows), axis(width, columns)}});
  }

 private:
  ConvAxis axis(int input, int filter) const {
    ConvAxis result{.input = input,
                    .filter = filter,
                    .pad = filter / 2 * dilation,
                    .stride = stride,
                    .dilation = dilation};
    result.output = static_cast<int>(implied_output(result));
    return result;
  }
};

/// Each layer in each direction.
inline std::vector<Problem> small_group_problems() {
  const std::vector<Layer> layers = {
      {.channels = 144, .height = 56, .width = 56},
      {.type = NumericType::bf16, .rows = 7, .columns = 7},
      {.channels = 672, .rows = 5, .columns = 5, .stride = 2, .height = 14, .width = 14},
      {.channels = 512, .rows = 1, .columns = 31, .height = 1, .width = 1000},
      {.type = NumericType::f32, .dilation = 2},
      {.channels = 128, .group = 4},
      {.channels = 512, .group = 16, .stride = 2},
      {.channels = 1024, .group = 32, .height = 7, .width = 7},
  };
  std::vector<Problem> problems;
  for (const Layer& layer : layers) {
    for (const ProblemKind direction :
         {ProblemKind::fprop, ProblemKind::dgrad, ProblemKind::wgrad}) {
      problems.push_back(layer.problem(direction));
    }
  }
  return problems;
}

}  // namespace sabre::support
