#include "ingest/import/json_cutter.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "ingest/json_framing.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxDocumentBytes = 32 * MiB;
constexpr size_t kLookAheadBytes = 64 * KiB;
constexpr auto npos = std::string_view::npos;

}  // namespace

std::optional<JsonPiece> JsonCutter::next() {
  if (!skip_to_document()) {
    if (!std::exchange(array_line_, std::nullopt)) {
      return std::nullopt;
    }
    return JsonPiece{.line = line_, .fault = "the file ends inside an array; it is cut off"};
  }
  at_line_start_ = false;
  DocumentEnd end = find_document_end(input_.text());
  while (!end.closed && end.offset == input_.text().size() && end.offset < kMaxDocumentBytes &&
         input_.read_more()) {
    end = find_document_end(input_.text());
  }
  if (!end.closed) {
    return skip_broken();
  }
  JsonPiece piece{line_, input_.text().substr(0, end.offset)};
  line_ += std::ranges::count(piece.text, '\n');
  input_.skip(end.offset);
  return piece;
}

std::optional<JsonPiece> JsonCutter::peek_line(size_t padding) {
  if (!skip_to_document() || !at_line_start_) {
    return std::nullopt;
  }
  const std::string_view text = input_.text();
  const size_t end = text.substr(0, kLookAheadBytes).find('\n');
  const std::string_view line = text.substr(0, end);
  if (end == npos || end + padding > text.size() || !line.starts_with('{') ||
      !(line.ends_with('}') || line.ends_with("}\r"))) {
    return std::nullopt;
  }
  return JsonPiece{line_, line};
}

void JsonCutter::take(const JsonPiece& line) {
  input_.skip(line.text.size());
  skip_line();
}

// Passes white space and the punctuation of the outer array. Returns false at the end of the file.
bool JsonCutter::skip_to_document() {
  for (look_ahead(kByteOrderMark.size()); !input_.text().empty();
       look_ahead(kByteOrderMark.size())) {
    const char c = input_.text().front();
    if (input_.text().starts_with(kByteOrderMark)) {  // of files that were joined with `cat`
      input_.skip(kByteOrderMark.size());
      continue;
    }
    if (c == '\n') {
      skip_line();
      continue;
    }
    if (c == '[' && !whole_arrays_ && !array_line_) {
      array_line_ = line_;
    } else if (c == ']') {
      array_line_.reset();
    } else if (c != ' ' && c != '\t' && c != '\r' && c != ',' && c != '\0') {
      return true;
    }
    indent_ += at_line_start_ ? 1 : 0;
    input_.skip(1);
  }
  return false;
}

void JsonCutter::skip_line() {
  size_t end = input_.text().find('\n');
  for (; end == npos; end = input_.text().find('\n')) {
    input_.skip(input_.text().size());
    if (!input_.read_more()) {
      return;
    }
  }
  input_.skip(end + 1);
  ++line_;
  indent_ = 0;
  at_line_start_ = true;
}

// A broken line costs itself, and a broken document of several lines all of those, so that the
// objects inside it are not taken for events.
JsonPiece JsonCutter::skip_broken() {
  look_ahead(kLookAheadBytes);
  const size_t first_line = line_;
  const size_t indent = indent_;
  const std::string_view text = input_.text().substr(0, kLookAheadBytes);
  const std::string shown = excerpt(text.substr(0, text.find('\n')));
  const bool goes_on = continues_on_next_line(std::string(indent, ' ').append(text), true);
  size_t last_line = 0;
  do {
    last_line = line_;
    skip_line();
    look_ahead(kLookAheadBytes);
  } while (goes_on && !input_.text().empty() && !at_sibling(indent));
  if (array_line_ == first_line || input_.text().empty()) {
    array_line_.reset();  // its end may have been skipped, and one report is enough
  }
  return {.line = first_line,
          .fault = fmt::format("{} is cut off, over {} MiB or not a JSON object; the text from "
                               "there to the end of line {} is skipped",
                               shown, kMaxDocumentBytes / MiB, last_line)};
}

// Whether this line starts another document, or ends the array, beside one with that indent.
bool JsonCutter::at_sibling(size_t indent) const {
  const std::string_view start = input_.text().substr(0, indent + 1);
  const size_t at = start.find_first_not_of(" \t,");
  return at != npos && std::string_view("{[]").find(start[at]) != npos;
}

void JsonCutter::look_ahead(size_t bytes) {
  while (input_.text().size() < bytes && input_.read_more()) {
  }
}

}  // namespace tablesalt
