#include "store/batch/selected_rows.h"

#include <algorithm>
#include <ranges>

namespace tablesalt {

std::vector<Range> selected_rows(const Batch& batch, const Selection& selection, KeyView from) {
  std::vector<Range> ranges;
  const auto devices = std::views::iota(size_t{0}, batch.device_count());
  const auto name_of_device = [&](size_t device) { return batch.device(device); };
  for (auto device = devices.begin(); device != devices.end();) {
    const std::string_view name = batch.device(*device);
    const auto wanted = selection.devices.seek(std::max(name, from.device));
    if (!wanted) {
      break;
    }
    if (*wanted != name) {
      device = std::ranges::lower_bound(device, devices.end(), *wanted, {}, name_of_device);
      continue;
    }
    const KeyView first = std::max(from, KeyView{name, selection.from});
    Range rows = batch.rows_of(*device++);
    rows.begin = batch.first_row_from(rows, first.time, first.seq);
    rows.end = batch.first_row_from(rows, selection.to, 0);
    add_range(ranges, rows);
  }
  return ranges;
}

}  // namespace tablesalt
