#include "ingest/import/number_spelling.h"

#include <algorithm>
#include <cmath>

#include "base/value.h"
#include "ingest/import/text_cursor.h"

namespace tablesalt {
namespace {

bool take_thousands_mark(TextCursor& text, char mark) {
  return text.take_any({mark == '.' ? "," : ".", " ", "\u00a0", "\u202f", "'", "\u2019"});
}

// The digits before the decimal mark.
std::optional<std::string> take_whole(TextCursor& text, char mark) {
  std::string digits(text.take_digits());
  const bool may_group = !digits.empty() && digits.size() <= 3 && digits.front() != '0';
  while (may_group && take_thousands_mark(text, mark)) {
    const std::string_view group = text.take_digits();
    if (group.size() != 3) {
      return std::nullopt;
    }
    digits += group;
  }
  return digits;
}

bool keeps_its_value(const std::string& json) {
  Value value;
  if (scan_number(json.c_str(), value) != json.c_str() + json.size()) {
    return false;
  }
  const bool is_integer = json.find_first_of(".eE") == std::string::npos;
  return value.type != Type::real || (!is_integer && std::isfinite(to_double(value)));
}

}  // namespace

std::optional<std::string> json_number(std::string_view text, char mark) {
  TextCursor cursor(text);
  std::string json = !cursor.take("+") && cursor.take_any({"-", "\u2212"}) ? "-" : "";
  const auto whole = take_whole(cursor, mark);
  const std::string_view fraction = cursor.take({&mark, 1}) ? cursor.take_digits() : "";
  if (!whole || (whole->empty() && fraction.empty()) || cursor.rest().starts_with('.')) {
    return std::nullopt;
  }
  if (fraction.empty()) {
    json += *whole;
  } else {
    const size_t zeros = whole->find_first_not_of('0');
    json.append(zeros == std::string::npos ? "0" : whole->substr(zeros));
    json.append(".").append(fraction);
  }
  json += cursor.rest();  // an exponent, or it is no number
  return keeps_its_value(json) ? std::optional(std::move(json)) : std::nullopt;
}

std::string with_leading_minus(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) {
    return std::string("-").append(text.substr(1, text.size() - 2));
  }
  return text.ends_with('-') ? std::string("-").append(text.substr(0, text.size() - 1))
                             : std::string(text);
}

std::optional<char> proven_mark(std::string_view text) {
  const bool with_point = json_number(text, '.').has_value();
  if (with_point == json_number(text, ',').has_value()) {
    return std::nullopt;
  }
  if (with_point) {
    return '.';
  }
  // Points alone prove nothing: 192.168.100.200 is an address.
  return text.find(',') == std::string_view::npos ? std::nullopt : std::optional(',');
}

bool depends_on_mark(std::string_view text) {
  const auto with_point = json_number(text, '.');
  const auto with_comma = json_number(text, ',');
  return with_point && with_comma && with_point != with_comma;
}

}  // namespace tablesalt
