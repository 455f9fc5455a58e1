#include "ingest/import/input_file.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/limits.h"

namespace tablesalt {
namespace {

[[noreturn]] void fail() {
  throw Error(Code::io_error, "cannot read it: {}", std::strerror(errno));
}

}  // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  if (path_ == "-") {
    copy(stdin);
  } else if (std::error_code ignored; std::filesystem::is_regular_file(path_, ignored)) {
    size_ = std::filesystem::file_size(path_);
  } else if (const OpenFile pipe{std::fopen(path_.c_str(), "rb")}) {
    copy(pipe.get());
  } else {
    fail();
  }
}

void InputFile::copy(std::FILE* stream) {
  copy_.emplace();
  std::vector<std::byte> buffer(256 * KiB);
  while (const size_t got = std::fread(buffer.data(), 1, buffer.size(), stream)) {
    copy_->write(size_, {buffer.data(), got});
    size_ += got;
  }
  if (std::ferror(stream) != 0) {
    fail();
  }
}

int InputFile::open() const {
  // Unlike dup(), this gives each reader of the copy an offset of its own.
  const std::string path = copy_ ? fmt::format("/proc/self/fd/{}", copy_->descriptor()) : path_;
  const int opened = ::open(path.c_str(), O_RDONLY);
  if (opened < 0) {
    fail();
  }
  return opened;
}

}  // namespace tablesalt
