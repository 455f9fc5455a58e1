#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "ingest/import/text_reader.h"

struct csv_parser;

namespace tablesalt {

// Cells have no spaces around them, and a NUL follows each.
using Cells = std::span<const std::string_view>;

struct CsvRow {
  size_t line = 0;  // where it starts, from 1
  Cells cells;      // none if a quote is not closed
};

// Cuts text into rows, with libcsv where there are quotes. A quote that is never closed costs its
// own line alone.
class CsvReader {
 public:
  CsvReader(TextReader& input, char delimiter);

  // The next row that is not empty, which lasts until the next call, or null at the end.
  const CsvRow* next();

 private:
  enum class Outcome : uint8_t { row_ended, in_quotes, malformed };

  void split(std::string_view line);
  bool read_quoted(size_t first_end);
  size_t find_line_end(size_t from);
  Outcome parse(std::string_view line);
  void add_cell(std::string_view cell);

  TextReader& input_;
  char delimiter_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  size_t next_line_ = 1;
  bool row_ended_ = false;
  Bytes text_;                  // of the cells
  std::vector<size_t> sizes_;   // of those that the parser has given
  std::vector<uint32_t> ends_;  // of those that split() finds
  std::vector<std::string_view> cells_;
  CsvRow row_;
};

}  // namespace tablesalt
