#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/import/csv_header.h"

namespace tablesalt {

// Whether a cell stands for no reading: it is empty, `NA` or the like, or a spreadsheet's error.
bool is_usually_missing(std::string_view cell);

struct FieldColumn {
  size_t index = 0;
  char mark = '.';  // the decimal mark
  bool mostly_numbers = false;
};

// Learns from a CSV's cells whether `1,234` has a decimal or a thousands mark. A column's own cells
// decide, else those of the other columns.
class NumberSurvey {
 public:
  NumberSurvey(const CsvHeader& header, const ImportOptions& options);

  // The row must fit the header.
  void see(const CsvRow& row);

  // Whether the decimal mark is known.
  bool settled() const { return given_ || proven_.size() == 1; }

  // Throws an Error that names --decimal if a number is left in doubt.
  std::vector<FieldColumn> columns() const;

 private:
  struct Evidence {
    size_t index = 0;
    std::set<char> proven;
    std::string doubt;  // the first cell that depends on the mark
    size_t doubt_line = 0;
    int64_t lead_of_numbers = 0;  // over texts
  };

  void see(Evidence& column, size_t line, std::string_view cell);
  char mark_of(const Evidence& column) const;

  char delimiter_;
  std::optional<char> given_;
  std::set<char> proven_;
  std::vector<Evidence> columns_;
};

}  // namespace tablesalt
