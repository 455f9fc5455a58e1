#include "ingest/json_framing.h"

#include <string>

namespace tablesalt {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr auto npos = std::string_view::npos;

bool is_one_of(char c, std::string_view choices) { return choices.find(c) != npos; }

// Follows the brackets and strings of JSON text.
struct Brackets {
  std::string open;
  bool in_string = false;
  bool escaped = false;
  char last = 0;  // outside strings, and not white space
  char before_last = 0;

  void add(char c) {
    if (in_string) {
      in_string = escaped || c != '"';
      escaped = !escaped && c == '\\';
      return;
    }
    if (c == '"') {
      in_string = true;
    } else if (c == '{' || c == '[') {
      open.push_back(c);
    } else if ((c == '}' || c == ']') && !open.empty()) {
      open.pop_back();
    } else if (c == ' ' || c == '\t' || c == '\r' || c == '\n') {
      return;
    }
    before_last = last;
    last = c;
  }
};

struct Line {
  size_t indent = 0;
  std::string_view text;  // without white space around it; empty after the last line
};

// Takes lines up to one that is not blank.
Line take_line(std::string_view& rest) {
  const size_t start = std::min(rest.find_first_not_of(kSpace), rest.size());
  const size_t indent = start - (rest.substr(0, start).rfind('\n') + 1);
  const std::string_view line = rest.substr(start, rest.find('\n', start) - start);
  rest.remove_prefix(start + line.size());
  return {indent, line.substr(0, line.find_last_not_of(kSpace) + 1)};
}

}  // namespace

DocumentEnd find_document_end(std::string_view text) {
  Brackets brackets;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool cannot_belong =
        brackets.in_string ? c == '\n'
                           : (c == '{' || c == '[') && i > 0 && !is_one_of(brackets.last, "[:,");
    if (cannot_belong) {
      return {i, false};
    }
    brackets.add(c);
    if (brackets.open.empty()) {
      return {i + 1, i > 0};
    }
  }
  return {text.size(), false};
}

bool continues_on_next_line(std::string_view text, bool among_lines) {
  const Line line = take_line(text);
  Brackets brackets;
  for (const char c : line.text) {
    brackets.add(c);
  }
  const Line next = take_line(text);
  if (brackets.open.empty() || next.text.empty() || !is_one_of(line.text.front(), "{[")) {
    return false;
  }
  if (line.text.front() == '[') {
    return next.text.front() != '[' || line.text == "[";
  }
  if (next.indent > line.indent || is_one_of(next.text.front(), "\",:]}")) {
    return true;
  }
  // An object in the first column may still be an element of an array that this line opened.
  const bool awaits_object =
      !brackets.in_string && brackets.open.back() == '[' &&
      (brackets.last == '[' || (brackets.last == ',' && brackets.before_last == '}'));
  if (!awaits_object || !next.text.ends_with('}')) {
    return awaits_object;
  }
  const Line third = take_line(text);
  return third.text.empty() ? !among_lines : third.text.front() != '{';
}

}  // namespace tablesalt
