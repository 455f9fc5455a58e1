#include "base/json_text.h"

#include <boost/nowide/utf/utf.hpp>
#include <fmt/compile.h>

#include <cmath>

namespace tablesalt {
namespace {

// The eight decimal digits of a number below 10^8, one a byte, the most significant first.
uint64_t eight_digits(uint64_t number) {
  const uint64_t fours = number / 10000 | (number % 10000) << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
  return tens | (twos - 10 * tens) << 8;
}

// Nearly every reading takes this path. It has no branches, because the count of digits and of
// trailing zeros changes from one value to the next and would be mispredicted.
char* write_short_decimal(char* to, uint64_t magnitude, int scale) {
  constexpr uint64_t kAsciiZeros = 0x3030303030303030;
  const uint64_t digits = eight_digits(magnitude);
  const int whole = 8 - scale;
  const int leading_zeros = std::min(std::countr_zero(digits) / 8, whole - 1);
  const int places = std::max(scale - std::countl_zero(digits) / 8, 0);
  store_at(to, (digits | kAsciiZeros) >> 8 * leading_zeros);
  to += whole - leading_zeros;
  *to = '.';
  store_at(to + 1, (digits | kAsciiZeros) >> (8 * whole & 63));
  return to + places + (places > 0 ? 1 : 0);
}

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

}  // namespace

char* write_scalar(char* to, Type type, int64_t bits) {
  if (is_decimal(type)) [[likely]] {
    *to = '-';
    to += bits < 0 ? 1 : 0;
    const uint64_t magnitude = bits < 0 ? -static_cast<uint64_t>(bits) : bits;
    return magnitude < 100'000'000 && scale_of(type) < 8
               ? write_short_decimal(to, magnitude, scale_of(type))
               : write_long_decimal(to, magnitude, scale_of(type));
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
  for (const char* at = text.data(); at != end;) {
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
