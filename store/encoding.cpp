#include "store/encoding.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tablesalt {

uint64_t stable_hash(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

void put_texts(Bytes& out, const std::vector<std::string>& texts) {
  put_varint(out, texts.size());
  for (const std::string& text : texts) {
    put_sized(out, text);
  }
}

std::vector<std::string> take_texts(Decoder& in) {
  std::vector<std::string> texts(in.list_size());
  for (std::string& text : texts) {
    text = in.sized();
  }
  return texts;
}

void put_file_header(Bytes& out, std::string_view magic) {
  out.append(magic);
  out.put(kFormatVersion);
}

void Decoder::file_header(std::string_view magic) {
  require(take(magic.size()) == magic, "it does not start as such a file does");
  if (const auto version = fixed<uint32_t>(); version != kFormatVersion) {
    throw Error(Code::unknown_format,
                "has format version {}, and this build reads only version {}; use the tablesalt "
                "that wrote it, or a later one",
                version, kFormatVersion);
  }
}

void throw_damaged(std::string_view what) { throw Error(Code::damaged, "is damaged: {}", what); }

void rethrow_naming(std::string_view file) {
  const Error error = Error::current();
  if (error.code() != Code::damaged && error.code() != Code::unknown_format) {
    throw;
  }
  throw Error(error.code(), "{} {}", file, error.message());
}

}  // namespace tablesalt
