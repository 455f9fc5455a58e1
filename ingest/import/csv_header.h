#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/import/csv_reader.h"
#include "ingest/import/options.h"

namespace tablesalt {

// Where a CSV's table starts, and what its columns are for.
struct CsvHeader {
  char delimiter = ',';
  size_t line = 0;
  std::vector<std::string> names;  // as written, up to the last that is not empty
  std::vector<size_t> time_columns;
  std::optional<size_t> device_column;
  std::optional<size_t> seq_column;

  // The other columns.
  std::vector<size_t> field_columns() const;

  // Whether a row has a cell for every name, and nothing beyond them.
  bool fits(Cells cells) const;

  // Joins the time cells of a row that fits. The result may point into `joined`.
  std::string_view time_of(Cells cells, std::string& joined) const;
};

// Looks through the first rows, past any title, for the one that names the time, and so finds the
// delimiter too. If there is none, or no device, it throws an Error that names the flag to give.
CsvHeader find_header(const InputFile& file, const ImportOptions& options);

}  // namespace tablesalt
