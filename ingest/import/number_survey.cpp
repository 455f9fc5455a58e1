#include "ingest/import/number_survey.h"

#include <cstdlib>

#include "base/error.h"
#include "ingest/import/number_spelling.h"
#include "ingest/import/text_cursor.h"

namespace tablesalt {
namespace {

// Whether its point could as well be a thousands mark, as in 1.234.
bool could_be_thousands(const Value& number) {
  return scale_of(number.type) == 3 && std::abs(number.bits) >= 1000 &&
         std::abs(number.bits) < 1'000'000;
}

}  // namespace

bool is_usually_missing(std::string_view cell) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"", "NA", "N/A", "NaN", "-NaN", "null", "inf", "-inf", "Infinity", "-Infinity", "#N/A",
       "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"});
  return std::ranges::any_of(kWords,
                             [&](std::string_view word) { return same_letters(word, cell); });
}

NumberSurvey::NumberSurvey(const CsvHeader& header, const ImportOptions& options)
    : delimiter_(header.delimiter) {
  if (options.decimal == "." || options.decimal == ",") {
    given_ = options.decimal.front();
  } else if (!options.decimal.empty()) {
    throw Error(Code::bad_parameter, "--decimal {} is neither . nor ,", excerpt(options.decimal));
  }
  for (const size_t index : header.field_columns()) {
    columns_.push_back({.index = index});
  }
}

void NumberSurvey::see(const CsvRow& row) {
  for (Evidence& column : columns_) {
    see(column, row.line, row.cells[column.index]);
  }
}

void NumberSurvey::see(Evidence& column, size_t line, std::string_view cell) {
  Value value;
  const bool is_plain = scan_number(cell.data(), value) == cell.end();
  if (is_plain && (value.type == Type::integer || column.proven.contains('.') ||
                   (!column.doubt.empty() && could_be_thousands(value)))) {
    ++column.lead_of_numbers;  // the usual cell, which tells nothing new
    return;
  }
  if (is_usually_missing(cell) || with_leading_minus(cell) != cell) {
    return;
  }
  const auto mark = proven_mark(cell);
  column.lead_of_numbers += mark || json_number(cell, '.') ? 1 : -1;
  if (mark) {
    column.proven.insert(*mark);
    proven_.insert(*mark);
  } else if (column.doubt.empty() && depends_on_mark(cell)) {
    column.doubt = cell;
    column.doubt_line = line;
  }
}

char NumberSurvey::mark_of(const Evidence& column) const {
  if (given_) {
    return *given_;
  }
  if (const auto& proven = column.proven.empty() ? proven_ : column.proven; proven.size() == 1) {
    return *proven.begin();
  }
  const bool is_plain_csv = delimiter_ == ',' && column.doubt.find(',') == std::string::npos;
  if (column.doubt.empty() || is_plain_csv) {
    return '.';
  }
  throw Error(Code::bad_value,
              "no row shows whether {} on line {} has a decimal or a thousands mark; give the "
              "decimal mark with --decimal . or --decimal ,",
              excerpt(column.doubt), column.doubt_line);
}

std::vector<FieldColumn> NumberSurvey::columns() const {
  std::vector<FieldColumn> columns;
  columns.reserve(columns_.size());
  for (const Evidence& column : columns_) {
    columns.push_back({column.index, mark_of(column), column.lead_of_numbers > 0});
  }
  return columns;
}

}  // namespace tablesalt
