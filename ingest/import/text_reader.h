#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "ingest/import/input_file.h"

struct gzFile_s;

namespace tablesalt {

// Is told how many bytes of a file have been read.
using ReadProgress = std::function<void(uint64_t)>;

// One pass over a file, plain or gzipped, as valid UTF-8. It throws an Error where the file is
// damaged or is not in its encoding.
class TextReader {
 public:
  // An empty `encoding` is UTF-8.
  TextReader(const InputFile& file, std::string encoding, ReadProgress progress);

  // What has been read and not skipped. A NUL follows it, and it lasts until read_more().
  std::string_view text() const { return std::string_view(text_).substr(skipped_); }
  void skip(size_t bytes) { skipped_ += bytes; }

  // Adds to the text, about doubling it if it is long. Returns false at the end of the file.
  bool read_more();

  // Reads to the end, for the errors alone.
  void check_rest();

 private:
  void read_raw(size_t bytes);
  bool convert();
  bool validate();
  [[noreturn]] void refuse_encoding() const;

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<void, int (*)(void*)> converter_;
  std::string encoding_;
  ReadProgress progress_;
  bool at_end_ = false;
  std::string raw_;  // not yet decoded; between calls, at most the start of a character
  std::string text_;
  size_t skipped_ = 0;
  size_t dropped_lines_ = 0;  // before text_
};

}  // namespace tablesalt
