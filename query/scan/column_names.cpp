#include "query/scan/column_names.h"

#include <algorithm>
#include <set>

namespace tablesalt {
namespace {

constexpr size_t kEntryBytes = 96;  // besides the name's text

// A label that was removed leaves a cell that is not text.
bool is_in_use(const Column& column, Part part) {
  return part != Part::labels || std::ranges::find(column.types, Type::text) != column.types.end();
}

std::vector<std::string> column_names(const Reading& reading, const Filter& filter, Part part,
                                      std::string_view advice) {
  Scan scan(reading, filter, {.part = part});
  QueryMemory memory(reading.context());
  std::set<std::string> names;
  size_t bytes = 0;
  while (const auto batch = scan.next()) {
    for (const Column& column : batch->columns) {
      if (is_in_use(column, part) && names.insert(column.name).second) {
        bytes += kEntryBytes + column.name.size();
      }
    }
    if (names.size() > kMaxFieldsInEvent) {
      memory.hold(bytes, advice);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::vector<std::string> field_names(const Reading& reading) {
  return column_names(reading, {reading.filter().selection}, Part::summary,
                      "name fewer fields or devices");
}

std::vector<std::string> label_names(const Reading& reading) {
  return column_names(reading, {{reading.filter().selection.devices}}, Part::labels,
                      "name fewer devices");
}

}  // namespace tablesalt
