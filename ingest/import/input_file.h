#pragma once

#include <optional>
#include <string>

#include "ingest/import/scratch_file.h"

namespace tablesalt {

// Bytes that can be read more than once. Standard input, named `-`, and pipes are first copied to a
// scratch file. Failures throw Error(io_error).
class InputFile {
 public:
  explicit InputFile(std::string path);

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }

  // A descriptor at the first byte, for the caller to close.
  int open() const;

 private:
  void copy(std::FILE* stream);

  std::string path_;
  uint64_t size_ = 0;
  std::optional<ScratchFile> copy_;
};

}  // namespace tablesalt
