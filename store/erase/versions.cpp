#include "store/erase/versions.h"

#include <algorithm>
#include <deque>

#include "store/batch/transform.h"
#include "store/erase/strikeout.h"

namespace tablesalt {
namespace {

// The keys of one device's last readings of one field.
struct Newest {
  std::deque<std::pair<Nanos, uint32_t>> keys;
  bool overflowed = false;

  void add(const Batch& batch, const Column& column, Range cells, size_t limit) {
    overflowed = overflowed || keys.size() + cells.size() > limit;
    for (size_t cell = cells.end - std::min(cells.size(), limit); cell < cells.end; ++cell) {
      keys.emplace_back(batch.times[column.rows[cell]], batch.seqs[column.rows[cell]]);
      if (keys.size() > limit) {
        keys.pop_front();
      }
    }
  }
};

std::vector<std::pair<const Column*, size_t>> limits_of(const Batch& batch,
                                                        const Retention& rules) {
  std::vector<std::pair<const Column*, size_t>> limits;
  for (const Column& column : batch.columns) {
    if (const ColumnFamily* family = rules.family_of(column.name);
        family != nullptr && family->max_versions) {
      limits.emplace_back(&column, *family->max_versions);
    }
  }
  return limits;
}

}  // namespace

FieldSet Surplus::limited_fields(const Retention& rules) {
  FieldSet fields = FieldSet::none();
  for (const ColumnFamily& family : rules.families) {
    if (family.max_versions) {
      std::ranges::for_each(family.fields.names(),
                            [&](const auto& name) { fields.add_name(name); });
      std::ranges::for_each(family.fields.patterns(),
                            [&](const auto& text) { fields.add_pattern(text); });
    }
  }
  return fields;
}

Surplus::Surplus(Merge rows, const Retention& rules, const Checkpoint& checkpoint) {
  std::string device;
  std::map<std::string, Newest> fields;
  const auto end_device = [&] {
    for (const auto& [field, newest] : std::exchange(fields, {})) {
      if (newest.overflowed) {
        floors_[device].push_back({field, newest.keys.front().first, newest.keys.front().second});
      }
    }
  };
  while (const auto batch = rows.next(Merge::Batches::any)) {
    checkpoint();
    const auto limits = limits_of(*batch, rules);
    for (size_t index = 0; index < batch->device_count(); ++index) {
      if (batch->device(index) != device) {
        end_device();
        device = batch->device(index);
      }
      for (const auto& [column, limit] : limits) {
        if (const Range cells = column->cells_in(batch->rows_of(index)); !cells.empty()) {
          fields[column->name].add(*batch, *column, cells, limit);
        }
      }
    }
  }
  end_device();
}

bool Surplus::counts_on(const Selection& selection) const {
  const auto is_reached = [&](const Floor& floor) {
    return floor.time < selection.to && selection.fields.contains(floor.field);
  };
  return std::ranges::any_of(floors_, [&](const auto& device) {
    return selection.devices.contains(device.first) &&
           std::ranges::any_of(device.second, is_reached);
  });
}

Merge Surplus::trim(Merge rows) const {
  if (empty()) {
    return rows;
  }
  return transformed(std::move(rows), [this](Batch batch) { return trim(std::move(batch)); });
}

Batch Surplus::trim(Batch batch) const {
  Strikeout out(std::move(batch));
  const Batch& all = out.batch();
  for (size_t device = 0; device < all.device_count(); ++device) {
    const auto floors = floors_.find(all.device(device));
    if (floors == floors_.end()) {
      continue;
    }
    const Range rows = all.rows_of(device);
    for (const Floor& floor : floors->second) {
      if (const Column* column = all.find(floor.field)) {
        out.strike_cells(column - all.columns.data(),
                         {rows.begin, all.first_row_from(rows, floor.time, floor.seq)});
      }
    }
  }
  return std::move(out).finish();
}

}  // namespace tablesalt
