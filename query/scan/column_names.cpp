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

// The scan ends once it has found all that are possible.
std::vector<std::string> column_names(const Reading& reading, const Filter& filter, Part part,
                                      std::optional<FieldBounds> bounds, std::string_view advice) {
  Scan scan(reading, filter, {.part = part});
  QueryMemory memory(reading.context());
  std::set<std::string> names = bounds ? std::move(bounds->certain) : std::set<std::string>();
  const auto may_lack_some = [&] { return !bounds || names.size() < bounds->possible.size(); };
  size_t bytes = 0;
  for (std::optional<Batch> batch; may_lack_some() && (batch = scan.next());) {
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
  const Selection& selection = reading.filter().selection;
  const bool is_local = reading.other_shards(selection.devices).empty() && !reading.has_lead_in();
  return column_names(reading, {selection}, Part::summary,
                      is_local ? reading.snapshot().field_bounds(selection) : std::nullopt,
                      "name fewer fields or devices");
}

std::vector<std::string> label_names(const Reading& reading) {
  return column_names(reading, {{reading.filter().selection.devices}}, Part::labels, std::nullopt,
                      "name fewer devices");
}

}  // namespace tablesalt
