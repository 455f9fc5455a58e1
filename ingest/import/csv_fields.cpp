#include "ingest/import/csv_fields.h"

#include "base/json_text.h"
#include "ingest/import/number_spelling.h"
#include "ingest/import/text_cursor.h"

namespace tablesalt {
namespace {

// No column may be lost for want of a name of its own.
std::string unique_name(const CsvHeader& header, size_t index, std::set<std::string>& taken) {
  const std::string& given = header.names[index];
  const std::string base = given.empty() ? fmt::format("column_{}", index + 1) : given;
  std::string name = base;
  for (int number = 2; !taken.insert(name).second; ++number) {
    name = fmt::format("{}_{}", base, number);
  }
  return name;
}

bool is_json_already(std::string_view cell, char mark) {
  Value value;
  return scan_number(cell.data(), value) == cell.end() &&
         (mark == '.' ? is_decimal(value.type) : value.type == Type::integer);
}

}  // namespace

CsvFields::CsvFields(const CsvHeader& header, const std::vector<FieldColumn>& columns,
                     const ImportOptions& options, EventSink& sink)
    : options_(options), sink_(sink) {
  std::set<std::string> taken = {"seq"};
  for (const FieldColumn& column : columns) {
    fields_.push_back({column, unique_name(header, column.index, taken)});
    append_field_name(fields_.back().prefix, fields_.back().name);
  }
}

std::string_view CsvFields::of(const CsvRow& row) {
  json_.clear();
  for (Field& field : fields_) {
    const std::string_view cell = row.cells[field.column.index];
    if (std::ranges::find(options_.missing, cell) != options_.missing.end()) {
      continue;
    }
    if (is_json_already(cell, field.column.mark)) {
      json_.append(field.prefix.view());
      json_.append(cell);
    } else if (!is_usually_missing(cell)) {
      add_unusual(field, row.line, cell);
    }
  }
  return json_.view();
}

void CsvFields::add_unusual(Field& field, size_t line, std::string_view cell) {
  json_.append(field.prefix.view());
  if (const auto number = number_in(cell, field.column)) {
    json_.append(*number);
  } else if (same_letters(cell, "true") || same_letters(cell, "false")) {
    append_json(json_, Value::boolean(same_letters(cell, "true")));
  } else {
    append_json_string(json_, cell);
    if (field.column.mostly_numbers && !std::exchange(field.remarked, true)) {
      sink_.remark(line, fmt::format("{} is kept as text, though {} mostly holds numbers; if it "
                                     "means no reading, name it with --missing",
                                     excerpt(cell), excerpt(field.name)));
    }
  }
}

std::optional<std::string> CsvFields::number_in(std::string_view cell,
                                                const FieldColumn& column) const {
  if (std::isalpha(static_cast<unsigned char>(cell.front())) != 0) {
    return std::nullopt;  // spares most text the attempts
  }
  // Among notes, `(3)` is a note.
  const std::string text = column.mostly_numbers ? with_leading_minus(cell) : std::string(cell);
  if (auto number = json_number(text, column.mark); number || !options_.decimal.empty()) {
    return number;
  }
  const auto own_mark = proven_mark(text);
  return own_mark ? json_number(text, *own_mark) : std::nullopt;
}

}  // namespace tablesalt
