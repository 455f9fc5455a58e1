#include "ingest/import/csv_reader.h"

#include <csv.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/limits.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxRowBytes = 4 * MiB;

// Fixed-width exports pad with NULs.
std::string_view without_padding(std::string_view cell) {
  while (!cell.empty() && (cell.back() == ' ' || cell.back() == '\0')) {
    cell.remove_suffix(1);
  }
  while (cell.starts_with(' ')) {
    cell.remove_prefix(1);
  }
  return cell;
}

// As libcsv trims a cell that has no quotes.
std::string_view without_blanks(std::string_view cell) {
  while (cell.starts_with(' ') || cell.starts_with('\t')) {
    cell.remove_prefix(1);
  }
  while (cell.ends_with(' ') || cell.ends_with('\t')) {
    cell.remove_suffix(1);
  }
  return cell;
}

void free_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

CsvReader::CsvReader(TextReader& input, char delimiter)
    : input_(input), delimiter_(delimiter), parser_(new csv_parser, free_parser) {
  csv_init(parser_.get(), 0);
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), kMaxTextBytes);
}

const CsvRow* CsvReader::next() {
  while (!input_.text().empty() || input_.read_more()) {
    text_.clear();
    cells_.clear();
    row_ = {.line = next_line_++};
    const size_t end = find_line_end(0);
    if (const std::string_view line = input_.text().substr(0, end); line.find('"') == line.npos) {
      split(line.substr(0, line.find_last_not_of("\r\n") + 1));
      input_.skip(end);
    } else if (!read_quoted(end)) {
      return &row_;
    }
    if (!std::ranges::all_of(cells_, &std::string_view::empty)) {
      row_.cells = cells_;
      return &row_;
    }
  }
  return nullptr;
}

// Most lines have no quotes, and this cuts them several times as fast as libcsv. Its first loop has
// no branch, because cells vary in size and each would be mispredicted.
void CsvReader::split(std::string_view line) {
  ends_.resize(std::max(ends_.size(), line.size() + 1));
  uint32_t* last = ends_.data();
  const char delimiter = delimiter_;
  for (uint32_t i = 0; i < line.size(); ++i) {
    *last = i;
    last += line[i] == delimiter ? 1 : 0;
  }
  *last = line.size();
  char* const text = text_.room(line.size() + 1);
  copy_to(text, line);
  for (size_t start = 0; const size_t end : std::span(ends_.data(), last + 1)) {
    const std::string_view cell = without_padding(without_blanks({text + start, end - start}));
    text[cell.end() - text] = '\0';
    cells_.push_back(cell);
    start = end + 1;
  }
}

// Returns false, and takes only the first line, if a quote is not closed. The parser gets a line at
// a time, so that lines can be counted and a broken row taken back.
bool CsvReader::read_quoted(size_t first_end) {
  sizes_.clear();
  csv_set_opts(parser_.get(), CSV_REPALL_NL);
  Outcome outcome = parse(input_.text().substr(0, first_end));
  // A row goes on to further lines only if its quotes are beyond doubt.
  csv_set_opts(parser_.get(), CSV_REPALL_NL | CSV_STRICT);
  size_t end = first_end;
  size_t further_lines = 0;
  for (; outcome == Outcome::in_quotes && end < kMaxRowBytes; ++further_lines) {
    const size_t start = std::exchange(end, find_line_end(end));
    outcome = start == end ? Outcome::malformed : parse(input_.text().substr(start, end - start));
  }
  if (outcome != Outcome::row_ended) {
    csv_fini(parser_.get(), nullptr, nullptr, nullptr);
    input_.skip(first_end);
    return false;
  }
  input_.skip(end);
  next_line_ += further_lines;
  for (const char* at = text_.data(); const size_t size : sizes_) {
    cells_.emplace_back(at, size);
    at += size + 1;
  }
  return true;
}

// Returns the offset after the next LF, CRLF or CR, or the end of the file.
size_t CsvReader::find_line_end(size_t from) {
  for (size_t at = from;;) {
    const std::string_view text = input_.text();
    at += std::strcspn(text.data() + at, "\r\n");
    if (at > from + kMaxRowBytes) {
      throw Error(Code::too_large, "line {} has over {} MiB", row_.line, kMaxRowBytes / MiB);
    }
    if (at + 1 >= text.size() && input_.read_more()) {
      continue;
    }
    if (at == text.size()) {
      return at;
    }
    if (text[at] != '\0') {
      return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
    }
    ++at;
  }
}

CsvReader::Outcome CsvReader::parse(std::string_view line) {
  const auto on_cell = [](void* text, size_t size, void* self) {
    static_cast<CsvReader*>(self)->add_cell({static_cast<const char*>(text), size});
  };
  const auto on_row = [](int, void* self) { static_cast<CsvReader*>(self)->row_ended_ = true; };
  const auto feed = [&](std::string_view text) {
    return csv_parse(parser_.get(), text.data(), text.size(), on_cell, on_row, this) == text.size();
  };
  row_ended_ = false;
  const bool terminated = line.ends_with('\n') || line.ends_with('\r');
  if (!feed(line) || (!terminated && !feed("\n"))) {
    return Outcome::malformed;
  }
  return row_ended_ ? Outcome::row_ended : Outcome::in_quotes;
}

void CsvReader::add_cell(std::string_view cell) {
  cell = without_padding(cell);
  text_.end_at(store_at(copy_to(text_.room(cell.size() + 1), cell), '\0'));
  sizes_.push_back(cell.size());
}

}  // namespace tablesalt
