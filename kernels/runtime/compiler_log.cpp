#include <sstream>

#include "sabre/runtime/nvrtc.h"

namespace sabre {

std::vector<std::string> performance_faults(const std::string& log) {
  std::vector<std::string> faults;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
    const bool spills = has("bytes spill") && !has(" 0 bytes spill stores, 0 bytes spill loads");
    if (spills || has("(C75")) faults.push_back(line);
  }
  return faults;
}

}  // namespace sabre
