#include "sabre/profiler/run/program.h"

int main(int argc, char** argv) {
  return static_cast<int>(sabre::run_program({argv, argv + argc}));
}
