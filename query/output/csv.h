#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/value.h"

// Cells as RFC 4180 has them. Text that a spreadsheet would run as a formula gets a `'` before it.
namespace tablesalt {

void append_csv_text(Bytes& out, std::string_view text);
void append_csv(Bytes& out, const Value& value);

// Appends each name after a comma, and ends the line.
void end_csv_header(Bytes& out, std::span<const std::string> names);

// Writes the cells that follow a row's fixed ones, where the row has only some of the columns.
class CsvCells {
 public:
  CsvCells(Bytes& out, size_t columns) : out_(out), columns_(columns) {}

  // Starts a column's cell, after empty ones for the columns skipped. Columns must rise.
  Bytes& at(size_t column) {
    const size_t commas = column + 1 - std::exchange(started_, column + 1);
    out_.end_at(std::fill_n(out_.room(commas), commas, ','));
    return out_;
  }

  void finish() { at(columns_ - 1); }

 private:
  Bytes& out_;
  size_t columns_;
  size_t started_ = 0;
};

// The place of a name that is among sorted ones.
size_t index_of(std::span<const std::string> names, std::string_view name);

}  // namespace tablesalt
