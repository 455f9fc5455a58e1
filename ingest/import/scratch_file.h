#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>

namespace tablesalt {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

// A file in TMPDIR that has no name, so that nothing is left however the process ends. Failures
// throw Error(io_error).
class ScratchFile {
 public:
  ScratchFile();

  int descriptor() const { return fileno(file_.get()); }

  void write(uint64_t offset, std::span<const std::byte> bytes) const;

  // What was never written reads as zeros.
  void read(uint64_t offset, std::span<std::byte> bytes) const;

 private:
  OpenFile file_;
};

}  // namespace tablesalt
