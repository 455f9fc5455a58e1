#include "base/json_text.h"

#include <boost/nowide/utf/utf.hpp>
#include <fmt/compile.h>

#include <cmath>

namespace tablesalt {
namespace {

char* write_long_decimal(char* to, uint64_t magnitude, int scale) {
  for (; scale > 0 && magnitude % 10 == 0; --scale) {
    magnitude /= 10;
  }
  const auto unit = static_cast<uint64_t>(kPowersOfTen[scale]);
  to = fmt::format_to(to, FMT_COMPILE("{}"), magnitude / unit);
  if (scale == 0) {
    return to;
  }
  char* const end = fmt::format_to(to, FMT_COMPILE("{}"), unit + magnitude % unit);
  *to = '.';  // in place of the 1 that kept the fraction's leading zeros
  return end;
}

char* write_real(char* to, double number) {
  if (!std::isfinite(number)) {
    return copy_to(to, "null");
  }
  if (number == 0 && std::signbit(number)) {
    return copy_to(to, "-0.0");  // "-0" would read back as the integer 0
  }
  return fmt::format_to(to, FMT_COMPILE("{}"), number);
}

char* write_escape(char* to, char c) {
  constexpr std::string_view kRaw = "\"\\\n\r\t";
  constexpr std::string_view kEscaped = "\"\\nrt";
  if (const size_t i = kRaw.find(c); i != std::string_view::npos) {
    return store_at(store_at(to, '\\'), kEscaped[i]);
  }
  return fmt::format_to(to, "\\u{:04x}", static_cast<int>(c));
}

// Whether eight bytes are all ASCII that needs no escape. Any other leaves a top bit set.
bool is_plain(uint64_t bytes) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  const uint64_t marks = bytes | (bytes - kOnes * 0x20) | ((bytes ^ (kOnes * '"')) - kOnes) |
                         ((bytes ^ (kOnes * '\\')) - kOnes);
  return (marks & (kOnes * 0x80)) == 0;
}

}  // namespace

char* write_rare_scalar(char* to, Type type, int64_t bits) {
  if (is_decimal(type)) {
    return write_long_decimal(copy_to(to, bits < 0 ? "-" : ""), magnitude_of(bits), scale_of(type));
  }
  if (type == Type::real) {
    return write_real(to, std::bit_cast<double>(bits));
  }
  if (type == Type::large) {
    return fmt::format_to(to, FMT_COMPILE("{}"), static_cast<uint64_t>(bits));
  }
  return copy_to(to, bits != 0 ? "true" : "false");
}

void append_json_string(Bytes& out, std::string_view text) {
  namespace utf = boost::nowide::utf;
  char* to = store_at(out.room(6 * text.size() + 2), '"');
  const char* const end = text.data() + text.size();
  const char* at = text.data();
  for (; end - at >= 8 && is_plain(load<uint64_t>(at)); at += 8) {
    to = store_at(to, load<uint64_t>(at));
  }
  while (at != end) {
    const auto byte = static_cast<unsigned char>(*at);
    if (byte >= 0x80) {
      const char* next = at;
      const bool valid = utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, end));
      to = copy_to(to, valid ? std::string_view(at, next) : "\uFFFD");
      at = valid ? next : at + 1;
    } else if (byte < 0x20 || byte == '"' || byte == '\\') {
      to = write_escape(to, *at++);
    } else {
      *to++ = *at++;
    }
  }
  out.end_at(store_at(to, '"'));
}

void append_json(Bytes& out, const Value& value) {
  if (value.type == Type::text) {
    append_json_string(out, value.text);
  } else {
    out.end_at(write_scalar(out.room(kScalarRoom), value.type, value.bits));
  }
}

}  // namespace tablesalt
