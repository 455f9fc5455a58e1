#include "ingest/import/csv_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "base/value.h"

namespace tablesalt {
namespace {

constexpr size_t kSearchedRows = 100;
constexpr std::string_view kDelimiters = ",;\t|";

// The usual columns for a time. The first list that a header has in full wins.
constexpr std::array kTimeColumns = {
    "ts",
    "timestamp",
    "datetime",
    "date,time",
    "date,hour,minute,second",
    "date,hour,minute",
    "date,hour",
    "year,month,day,time",
    "year,month,day,hour,minute,second",
    "year,month,day,hour,minute",
    "year,month,day,hour",
    "time",
    "date",
    "year,month,day",
};

// Makes `Device ID`, `device_id` and `deviceId` alike.
std::string folded(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (std::string_view(" _-/").find(c) == std::string_view::npos) {
      letters.push_back(static_cast<char>(std::tolower(c)));
    }
  }
  return letters;
}

std::optional<size_t> find_column(const CsvHeader& header, std::string_view name) {
  auto found = std::ranges::find(header.names, name);
  if (found == header.names.end()) {
    found = std::ranges::find(header.names, folded(name), folded);
  }
  return found == header.names.end() ? std::nullopt : std::optional(found - header.names.begin());
}

// Gives none unless it finds all.
template <typename Names>
std::vector<size_t> find_columns(const CsvHeader& header, const Names& names) {
  std::vector<size_t> columns;
  for (const auto& name : names) {
    const auto column = find_column(header, name);
    if (!column) {
      return {};
    }
    columns.push_back(*column);
  }
  return columns;
}

std::vector<size_t> find_time_columns(const CsvHeader& header, const ImportOptions& options) {
  if (!options.time_columns.empty()) {
    return find_columns(header, options.time_columns);
  }
  for (const std::string_view list : kTimeColumns) {
    if (auto columns = find_columns(header, split_list(list)); !columns.empty()) {
      return columns;
    }
  }
  return {};
}

CsvHeader as_header(const CsvRow& row, char delimiter, const ImportOptions& options) {
  CsvHeader header{delimiter, row.line, {row.cells.begin(), row.cells.end()}};
  while (!header.names.empty() && header.names.back().empty()) {
    header.names.pop_back();
  }
  header.time_columns = find_time_columns(header, options);
  return header;
}

// Export details such as `Date,2027-01-01` may name a time too, but have fewer words.
std::pair<bool, ptrdiff_t> likelihood(const CsvHeader& header) {
  const auto is_word = [](const std::string& name) { return !name.empty() && !is_digit(name[0]); };
  return {!header.time_columns.empty(), std::ranges::count_if(header.names, is_word)};
}

std::string_view delimiters_to_try(std::string_view given) {
  if (given == "tab" || given == "\\t") {
    return "\t";
  }
  if (given.size() > 1) {
    throw Error(Code::bad_parameter, "--delimiter {} is not one ASCII character or `tab`",
                excerpt(given));
  }
  return given.empty() ? kDelimiters : given;
}

CsvHeader likeliest_header(const InputFile& file, const ImportOptions& options) {
  CsvHeader best;
  for (const char delimiter : delimiters_to_try(options.delimiter)) {
    TextReader input(file, options.encoding, [](uint64_t) {});
    CsvReader rows(input, delimiter);
    const CsvRow* row = rows.next();
    for (size_t count = 0; row != nullptr && count < kSearchedRows; ++count, row = rows.next()) {
      if (CsvHeader header = as_header(*row, delimiter, options);
          likelihood(header) > likelihood(best)) {
        best = std::move(header);
      }
    }
  }
  return best;
}

[[noreturn]] void refuse(const CsvHeader& header, std::string_view lack, std::string_view remedy) {
  std::vector<std::string> shown;
  std::ranges::transform(header.names, std::back_inserter(shown), excerpt);
  throw Error(Code::bad_parameter, "no column {}; {}. The likeliest header, on line {}, has: {}",
              lack, remedy, std::max<size_t>(header.line, 1), fmt::join(shown, ", "));
}

std::optional<size_t> find_device_column(const CsvHeader& header, const ImportOptions& options) {
  if (!options.device_column.empty()) {
    const auto column = find_column(header, options.device_column);
    if (!column) {
      refuse(header, "is named " + excerpt(options.device_column), "check --device-column");
    }
    return column;
  }
  for (const std::string_view name : {"device", "device_id"}) {
    if (const auto column = find_column(header, name)) {
      return column;
    }
  }
  if (options.device.empty()) {
    refuse(header, "is known to hold the device",
           "name it with --device-column, or give all rows one with --device");
  }
  return std::nullopt;
}

}  // namespace

std::vector<size_t> CsvHeader::field_columns() const {
  std::vector<size_t> columns;
  for (size_t column = 0; column < names.size(); ++column) {
    if (column != device_column && column != seq_column &&
        std::ranges::count(time_columns, column) == 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

bool CsvHeader::fits(Cells cells) const {
  return cells.size() >= names.size() &&
         std::ranges::all_of(cells.subspan(names.size()), &std::string_view::empty);
}

std::string_view CsvHeader::time_of(Cells cells, std::string& joined) const {
  if (time_columns.size() == 1) {
    return cells[time_columns.front()];
  }
  joined.clear();
  for (const size_t column : time_columns) {
    if (cells[column].empty()) {
      return {};  // the cells after it would be taken for it
    }
    joined.append(cells[column]).push_back(' ');
  }
  joined.pop_back();
  return joined;
}

CsvHeader find_header(const InputFile& file, const ImportOptions& options) {
  CsvHeader header = likeliest_header(file, options);
  if (header.time_columns.empty()) {
    refuse(header, options.time_columns.empty() ? "is known to hold the time" : "has a given name",
           "name the time with --time-column, and an unusual separator with --delimiter");
  }
  header.device_column = find_device_column(header, options);
  header.seq_column = find_column(header, "seq");
  return header;
}

}  // namespace tablesalt
