#pragma once

#include <string_view>

#include "base/bytes.h"
#include "base/value.h"

// Values as JSON text.
namespace tablesalt {

// The room that write_scalar needs. It may scribble past the end that it returns.
constexpr size_t kScalarRoom = 40;

// Writes a number or a boolean in the shortest form that reads back the same; `null` if infinite.
inline char* write_scalar(char* to, Type type, int64_t bits);

// Bytes that are not UTF-8 become U+FFFD.
void append_json_string(Bytes& out, std::string_view text);

void append_json(Bytes& out, const Value& value);

// The definitions below are inline because replies run them for every value.

char* write_rare_scalar(char* to, Type type, int64_t bits);

constexpr uint64_t magnitude_of(int64_t number) {
  return number < 0 ? -static_cast<uint64_t>(number) : number;
}

// The eight decimal digits of a number below 10^8, one a byte, the most significant first.
inline uint64_t eight_digits(uint32_t number) {
  static constexpr auto kFourDigits = [] {
    std::array<uint32_t, 10'000> table{};
    for (uint32_t i = 0; i < table.size(); ++i) {
      table[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
    }
    return table;
  }();
  return kFourDigits[number / 10'000] | uint64_t{kFourDigits[number % 10'000]} << 32;
}

// Nearly every reading takes this path. It has no branches, because the count of digits and of
// trailing zeros changes from one value to the next and would be mispredicted.
inline char* write_short_decimal(char* to, uint32_t magnitude, int scale) {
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

inline char* write_scalar(char* to, Type type, int64_t bits) {
  const uint64_t magnitude = magnitude_of(bits);
  if (scale_of(type) >= 8 || magnitude >= 100'000'000) [[unlikely]] {
    return write_rare_scalar(to, type, bits);
  }
  *to = '-';
  return write_short_decimal(to + (bits < 0 ? 1 : 0), magnitude, scale_of(type));
}

}  // namespace tablesalt
