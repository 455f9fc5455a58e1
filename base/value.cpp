#include "base/value.h"

#include <fast_float/fast_float.h>

#include <cmath>

#include "base/text.h"

namespace tablesalt {
namespace {

std::optional<Value> parse_integer(std::string_view text) {
  if (const auto number = parse_whole<int64_t>(text)) {
    return Value::decimal(*number, 0);
  }
  if (const auto number = parse_whole<uint64_t>(text)) {
    return Value{Type::large, static_cast<int64_t>(*number)};
  }
  return std::nullopt;
}

// Returns null if the exponent has no digits.
const char* skip_exponent(const char* at) {
  if ((*at | 0x20) != 'e') {
    return at;
  }
  at += (at[1] == '+' || at[1] == '-') ? 2 : 1;
  if (!is_digit(*at)) {
    return nullptr;
  }
  while (is_digit(*at)) {
    ++at;
  }
  return at;
}

}  // namespace

const char* scan_long_number(const char* start, const char* digits_end, Value& value) {
  const char* const end = skip_exponent(digits_end);
  if (end == nullptr) {
    return nullptr;
  }
  if (const auto integer = parse_integer({start, end})) {
    value = *integer;
    return end;
  }
  double number = 0;
  fast_float::from_chars(start, end, number);
  value = Value::real(number);
  return end;
}

std::optional<Value> as_number(const Value& value) {
  if (value.type == Type::boolean) {
    return Value::decimal(value.bits, 0);
  }
  if (value.type != Type::text) {
    return value;
  }
  const char* start = value.text.data();
  const char* const end = start + value.text.size();
  if (value.text.size() > 1 && start[0] == '+' && start[1] != '-') {
    ++start;
  }
  if (const auto integer = parse_integer({start, end})) {
    return integer;
  }
  double number = 0;
  const auto [stop, error] = fast_float::from_chars(start, end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number)) {
    return std::nullopt;
  }
  return Value::real(number);
}

long double to_exact(const Value& number) {
  switch (number.type) {
    case Type::integer:
      return static_cast<long double>(number.bits);
    case Type::large:
      return static_cast<long double>(static_cast<uint64_t>(number.bits));
    default:
      return to_double(number);
  }
}

}  // namespace tablesalt
