#include "sabre/reference/check/mat_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include <fmt/core.h>

#include "sabre/core/error.h"

namespace sabre::reference {

void write_mat_file(const std::string& path, Device& device, const Packed& matrices, int parts,
                    const std::optional<Codec>& round_to) {
  const int64_t size = matrices.rows * matrices.columns;
  std::vector<double> values(size * parts);
  for (int part = 0; part < parts; ++part) {
    device.download(&values[part * size], matrices.part(part).data, size * sizeof(double));
  }
  if (round_to) {
    for (double& value : values) value = round_to->round(value);
  }

  std::ofstream file(path);
  for (int64_t row = 0; row < matrices.rows; ++row) {
    if (row > 0) file << ",\n";
    for (int64_t column = 0; column < matrices.columns; ++column) {
      const int64_t index = matrices.index(row, column, 0);
      file << fmt::format("{}{}", column > 0 ? ", " : "", values[index]);
      if (parts == 2) file << fmt::format("{:+}i", values[size + index]);
    }
  }
  file << "\n\n\n";
  file.close();
  if (!file) throw InputError(fmt::format("cannot write '{}': {}", path, std::strerror(errno)));
}

}  // namespace sabre::reference
