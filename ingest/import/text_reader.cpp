#include "ingest/import/text_reader.h"

#include <boost/nowide/utf/utf.hpp>
#include <iconv.h>
#include <simdjson.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace tablesalt {
namespace {

constexpr size_t kChunkBytes = 128 * KiB;
constexpr size_t kMaxCharacterBytes = 4;

iconv_t open_converter(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    throw Error(Code::bad_parameter, "--encoding {} is unknown; `iconv -l` lists the names",
                excerpt(encoding));
  }
  return converter;
}

// The size of the valid UTF-8 at the front of `bytes`.
size_t valid_prefix(std::string_view bytes) {
  namespace utf = boost::nowide::utf;
  const size_t ascii_end = bytes.find_last_of("\n,") + 1;  // surely between two characters
  const char* at =
      bytes.data() + (simdjson::validate_utf8(bytes.data(), ascii_end) ? ascii_end : 0);
  for (const char* next = at;
       utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, bytes.end()));) {
    at = next;
  }
  return at - bytes.data();
}

size_t count_lines(std::string_view text) {
  size_t lines = 0;
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    ++lines;
  }
  return lines;
}

}  // namespace

TextReader::TextReader(const InputFile& file, std::string encoding, ReadProgress progress)
    : file_(gzdopen(file.open(), "rb"), gzclose),
      converter_(encoding.empty() ? nullptr : open_converter(encoding), iconv_close),
      encoding_(std::move(encoding)),
      progress_(std::move(progress)) {
  read_more();
  skip(mark_bytes(text()));
}

bool TextReader::read_more() {
  if (at_end_) {
    return false;
  }
  dropped_lines_ += count_lines({text_.data(), skipped_});
  text_.erase(0, std::exchange(skipped_, 0));
  read_raw(std::max(kChunkBytes, text_.size()));
  if (!(converter_ ? convert() : validate()) || (at_end_ && !raw_.empty())) {
    refuse_encoding();
  }
  progress_(gzoffset(file_.get()));
  return true;
}

void TextReader::check_rest() {
  do {
    skip(text().size());
  } while (read_more());
}

void TextReader::read_raw(size_t bytes) {
  const size_t kept = raw_.size();
  raw_.resize(kept + bytes);
  const int got = gzread(file_.get(), raw_.data() + kept, bytes);
  int error = Z_OK;
  const std::string_view message = gzerror(file_.get(), &error);
  if (error != Z_OK) {
    throw Error(Code::io_error, "it is damaged or cut off: {}",
                message.substr(message.find(' ') + 1));  // after zlib's name for the descriptor
  }
  raw_.resize(kept + got);
  at_end_ = static_cast<size_t>(got) < bytes;
}

bool TextReader::convert() {
  char* from = raw_.data();
  size_t left = raw_.size();
  size_t room = left * kMaxCharacterBytes;
  text_.resize(text_.size() + room);
  char* to = text_.data() + text_.size() - room;
  const bool valid = iconv(converter_.get(), &from, &left, &to, &room) != static_cast<size_t>(-1) ||
                     errno == EINVAL;  // it ends within a character
  text_.resize(text_.size() - room);
  raw_.erase(0, raw_.size() - left);
  return valid;
}

bool TextReader::validate() {
  const size_t valid = valid_prefix(raw_);
  text_.append(raw_, 0, valid);
  raw_.erase(0, valid);
  return raw_.size() < kMaxCharacterBytes;
}

void TextReader::refuse_encoding() const {
  throw Error(Code::unsupported_encoding,
              "line {} is not {} text; name the encoding with --encoding, such as windows-1252 or "
              "UTF-16, or save a workbook as CSV",
              1 + dropped_lines_ + count_lines(text_), encoding_.empty() ? "UTF-8" : encoding_);
}

}  // namespace tablesalt
