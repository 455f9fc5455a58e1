#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tablesalt {

// Sensor values are short decimals, so they are kept as an integer and a count of decimal places:
// that compresses best, and spares the trip through `double` on the way in and out.
constexpr int kMaxScale = 18;

// Below this a mantissa is exact in a double, so dividing it by a power of ten rounds correctly.
constexpr int64_t kMantissaLimit = 1'000'000'000'000'000;

inline constexpr auto kPowersOfTen = [] {
  std::array<int64_t, kMaxScale + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) {
    powers[i] = powers[i - 1] * 10;
  }
  return powers;
}();

// How to read a value's 64 bits. The numbers are stored in files.
enum class Type : uint8_t {
  integer = 0,            // and 1 to kMaxScale: a decimal with that many places
  real = kMaxScale + 1,   // a finite double
  large = kMaxScale + 2,  // an unsigned integer of 2^63 or more
  boolean = kMaxScale + 3,
  text = kMaxScale + 4,
};

constexpr bool is_decimal(Type type) { return type < Type::real; }
constexpr int scale_of(Type type) { return static_cast<int>(type); }

// One reading. It does not own its text.
struct Value {
  Type type = Type::integer;
  int64_t bits = 0;
  std::string_view text;

  static Value decimal(int64_t mantissa, int scale) { return {static_cast<Type>(scale), mantissa}; }
  static Value real(double number) { return {Type::real, std::bit_cast<int64_t>(number)}; }
  static Value boolean(bool truth) { return {Type::boolean, truth ? 1 : 0}; }
  static Value string(std::string_view text) { return {Type::text, 0, text}; }
};

// Reads the JSON number at `at`, which a byte that is not part of it must follow. Returns its end,
// or null if it is not one. A number too large for a double gives an infinite real.
const char* scan_number(const char* at, Value& value);

// The number that filters and aggregates see: a boolean is 0 or 1, and text that is wholly a number
// is that number. Other text has none.
std::optional<Value> as_number(const Value& value);

// The nearest double to a value that is not text.
inline double to_double(const Value& number) {
  if (is_decimal(number.type)) {
    return static_cast<double>(number.bits) /
           static_cast<double>(kPowersOfTen[scale_of(number.type)]);
  }
  if (number.type == Type::real) {
    return std::bit_cast<double>(number.bits);
  }
  return static_cast<double>(static_cast<uint64_t>(number.bits));
}

// The same, but integers stay exact past 2^53. For comparing numbers.
long double to_exact(const Value& number);

// The definitions below are inline because ingest runs them for every value.

// Finishes a number that has an exponent or too many digits for a decimal.
const char* scan_long_number(const char* start, const char* digits_end, Value& value);

constexpr bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

inline const char* scan_number(const char* at, Value& value) {
  const char* const start = at;
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  uint64_t mantissa = 0;
  const auto scan_digits = [&] {
    const char* const first = at;
    for (; is_digit(*at); ++at) {
      mantissa = mantissa * 10 + (*at - '0');
    }
    return at - first;
  };
  const bool leading_zero = *at == '0';
  const auto whole = scan_digits();
  if (whole == 0 || (leading_zero && whole > 1)) {
    return nullptr;
  }
  ptrdiff_t places = 0;
  if (*at == '.') {
    ++at;
    places = scan_digits();
    if (places == 0) {
      return nullptr;
    }
  }
  if (whole + places > 15 || (*at | 0x20) == 'e' || (negative && mantissa == 0)) [[unlikely]] {
    return scan_long_number(start, at, value);
  }
  value.type = static_cast<Type>(places);
  value.bits = static_cast<int64_t>(negative ? -mantissa : mantissa);
  return at;
}

}  // namespace tablesalt
