#include "ingest/import/scratch_file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/error.h"

namespace tablesalt {
namespace {

[[noreturn]] void fail() {
  throw Error(Code::io_error, "cannot use a temporary file: {}; set TMPDIR to a folder with room",
              std::strerror(errno));
}

}  // namespace

ScratchFile::ScratchFile() {
  std::string name = std::filesystem::temp_directory_path() / "tablesalt-XXXXXX";
  const int opened = ::mkstemp(name.data());
  if (opened < 0) {
    fail();
  }
  ::unlink(name.c_str());
  file_.reset(::fdopen(opened, "r+"));
  if (!file_) {
    fail();
  }
}

void ScratchFile::write(uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::pwrite(descriptor(), bytes.data(), bytes.size(), offset);
    if (written < 0) {
      fail();
    }
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void ScratchFile::read(uint64_t offset, std::span<std::byte> bytes) const {
  const ssize_t got = ::pread(descriptor(), bytes.data(), bytes.size(), offset);
  if (got < 0) {
    fail();
  }
  std::ranges::fill(bytes.subspan(got), std::byte{0});
}

}  // namespace tablesalt
