#include "ingest/import/csv_reader.h"

#include <csv.h>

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

void free_parser(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

CsvReader::CsvReader(TextReader& input, char delimiter)
    : input_(input), parser_(new csv_parser, free_parser) {
  csv_init(parser_.get(), 0);
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), kMaxTextBytes);
}

const CsvRow* CsvReader::next() {
  while (!input_.text().empty() || input_.read_more()) {
    read_row();
    const bool has_text = text_.size() > sizes_.size();
    if (has_text || !row_ended_) {
      return &row_;
    }
  }
  return nullptr;
}

// The parser gets a line at a time, so that lines can be counted and a broken row taken back.
void CsvReader::read_row() {
  text_.clear();
  sizes_.clear();
  cells_.clear();
  row_ = {.line = next_line_++};
  const size_t first_end = find_line_end(0);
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
    row_ended_ = false;
    input_.skip(first_end);
    return;
  }
  input_.skip(end);
  next_line_ += further_lines;
  for (const char* at = text_.data(); const size_t size : sizes_) {
    cells_.emplace_back(at, size);
    at += size + 1;
  }
  row_.cells = cells_;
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
