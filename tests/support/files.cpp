#include "tests/support/files.h"

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/support/process.h"

namespace tablesalt::testing {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::runtime_error("cannot read " + path.string());
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

void unpack_backup(std::string_view backup, const std::filesystem::path& into) {
  const TempDir folder;
  const std::filesystem::path tar = folder.path() / "backup.tar";
  write_file(tar, backup);
  create_directories(into);
  run_program({"tar", "-xf", tar, "-C", into});
}

}  // namespace tablesalt::testing
