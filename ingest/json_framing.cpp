#include "ingest/json_framing.h"

#include <string>

#include "base/text.h"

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
    } else if ((c == '}' && open.ends_with('{')) || (c == ']' && open.ends_with('['))) {
      open.pop_back();
    } else if (c == ' ' || c == '\t' || c == '\r' || c == '\n') {
      return;
    }
    before_last = last;
    last = c;
  }

  // Whether an object that came next would be an element of an array of objects.
  bool awaits_element() const {
    return !in_string && open.ends_with('[') &&
           (last == '[' || (last == ',' && before_last == '}'));
  }
};

Brackets brackets_after(std::string_view text) {
  Brackets brackets;
  for (const char c : text) {
    brackets.add(c);
  }
  return brackets;
}

struct Line {
  size_t indent = 0;
  std::string_view text;  // without white space around it; empty after the last line
};

// Takes lines up to one that is not blank.
Line take_line(std::string_view& rest) {
  rest.remove_prefix(mark_bytes(rest));
  const size_t start = std::min(rest.find_first_not_of(kSpace), rest.size());
  const size_t indent = start - (rest.substr(0, start).rfind('\n') + 1);
  const std::string_view line = rest.substr(start, rest.find('\n', start) - start);
  rest.remove_prefix(start + line.size());
  return {indent, line.substr(0, line.find_last_not_of(kSpace) + 1)};
}

// For a line in the first column that the line before it could take as a value.
bool is_inner_line(const Line& line, std::string_view rest, bool among_lines) {
  if (!brackets_after(line.text).open.empty()) {
    return false;  // it is no event either way, and is judged in its turn
  }
  if (!line.text.ends_with('}')) {
    return true;
  }
  const Line next = take_line(rest);
  return next.text.empty() ? !among_lines : is_one_of(next.text.front(), ",]}");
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
  const Brackets brackets = brackets_after(line.text);
  const Line next = take_line(text);
  if (brackets.open.empty() || next.text.empty()) {
    return false;
  }
  if (line.text == "[" || next.indent > line.indent || is_one_of(next.text.front(), "\",:]}")) {
    return true;
  }
  if (!line.text.starts_with('[')) {
    return brackets.awaits_element() && is_inner_line(next, text, among_lines);
  }
  const bool between_events =
      brackets.open == "[" && (brackets.awaits_element() || line.text.ends_with('}'));
  return !next.text.starts_with('[') && (between_events || is_inner_line(next, text, among_lines));
}

}  // namespace tablesalt
