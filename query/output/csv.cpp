#include "query/output/csv.h"

#include <cmath>

#include "base/json_text.h"

namespace tablesalt {
namespace {

bool looks_like_formula(std::string_view text) {
  const size_t start = text.find_first_not_of(' ');
  return start != std::string_view::npos &&
         std::string_view("=+-@\t\r\n").find(text[start]) != std::string_view::npos &&
         !as_number(Value::string(text));
}

}  // namespace

void append_csv_text(Bytes& out, std::string_view text) {
  // A spreadsheet may split at semicolons and tabs too. Quotes also tell empty text from none.
  const bool quote = text.empty() || text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  out.append(quote ? "\"" : "");
  out.append(looks_like_formula(text) ? "'" : "");
  char* to = out.room(2 * text.size());
  for (const char c : text) {
    to = std::fill_n(to, c == '"' ? 2 : 1, c);
  }
  out.end_at(to);
  out.append(quote ? "\"" : "");
}

void append_csv(Bytes& out, const Value& value) {
  if (value.type == Type::text) {
    append_csv_text(out, value.text);
  } else if (value.type != Type::real || std::isfinite(to_double(value))) {
    append_json(out, value);
  }
}

void end_csv_header(Bytes& out, std::span<const std::string> names) {
  for (const std::string& name : names) {
    out.put(',');
    append_csv_text(out, name);
  }
  out.put('\n');
}

size_t index_of(std::span<const std::string> names, std::string_view name) {
  return std::lower_bound(names.begin(), names.end(), name) - names.begin();
}

}  // namespace tablesalt
