#include "query/aggregate/partial.h"

#include <algorithm>
#include <numeric>

namespace tablesalt {

uint32_t Partial::Names::number_of(std::string_view name) {
  if (!names_.empty() && names_.back() == name) {
    return static_cast<uint32_t>(size() - 1);
  }
  if (const auto known = numbers_.find(name); known != numbers_.end()) {
    return known->second;
  }
  const auto number = static_cast<uint32_t>(size());
  return numbers_[names_.emplace_back(name)] = number;
}

std::vector<uint32_t> Partial::Names::ranks() const {
  std::vector<uint32_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(names_)) {
    std::ranges::sort(order, [&](uint32_t a, uint32_t b) { return names_[a] < names_[b]; });
  }
  std::vector<uint32_t> ranks(size());
  for (uint32_t rank = 0; rank < order.size(); ++rank) {
    ranks[order[rank]] = rank;
  }
  return ranks;
}

void Partial::Names::clear() {
  numbers_.clear();
  names_.clear();
}

// The table mixes the bits further.
size_t Partial::Hash::operator()(const Place& place) const {
  return static_cast<uint64_t>(place.bucket) +
         (uint64_t{place.group} << 32 | place.field) * 0x9e3779b97f4a7c15;
}

void Partial::add(const Batch& batch, Range devices) {
  if (devices.empty()) {
    return;
  }
  cut_stretches(batch, devices);
  if (cells_.empty()) {
    const size_t expected = std::min(stretches_.size() * batch.columns.size(), kBatchRows);
    numbers_.reserve(expected);
    cells_.reserve(expected);
  }
  const Range rows{batch.rows_of(devices.begin).begin, stretches_.back().row_end};
  for (const Column& column : batch.columns) {
    if (const Range cells = column.cells_in(rows); !cells.empty()) {
      add_column(batch, column, cells);
    }
  }
}

void Partial::cut_stretches(const Batch& batch, Range devices) {
  stretches_.clear();
  for (size_t device = devices.begin; device < devices.end; ++device) {
    const std::string_view name = batch.device(device);
    if (spec_.needs.steps && name != device_) {
      device_ = name;
      ++device_serial_;
    }
    const uint32_t group =
        groups_.number_of(spec_.grouping == AggregateSpec::Grouping::label ? labels_.group_of(name)
                                                                           : spec_.group_of(name));
    for (Range rows = batch.rows_of(device); !rows.empty();) {
      const bool leads_in = batch.times[rows.begin] < from_;
      const Bucket bucket = leads_in ? Bucket{kLeadIn, from_} : bucket_at(batch.times[rows.begin]);
      rows.begin = batch.first_row_from(rows, bucket.end, 0);
      if (!spec_.needs.by_device() && !stretches_.empty() && stretches_.back().group == group &&
          stretches_.back().bucket == bucket.start) {
        stretches_.back().row_end = rows.begin;
      } else {
        stretches_.push_back({rows.begin, device, device_serial_, group, bucket.start});
      }
    }
  }
}

const Bucket& Partial::bucket_at(Nanos time) {
  if (!bucket_.contains(time)) {
    bucket_ = spec_.buckets ? spec_.buckets->containing(time) : Bucket{kDawn, kDusk};
    bucket_.start = std::max(bucket_.start, kLeadIn + 1);
  }
  return bucket_;
}

void Partial::add_column(const Batch& batch, const Column& column, Range cells) {
  const uint32_t field = fields_.number_of(column.name);
  meters_.resize(spec_.needs.steps ? fields_.size() : 0);
  for (auto stretch = stretches_.begin(); !cells.empty(); ++stretch) {
    if (const size_t row = column.rows[cells.begin]; row >= stretch->row_end) {
      stretch = std::ranges::upper_bound(stretch, stretches_.end(), row, {}, &Stretch::row_end);
    }
    const Range taken{cells.begin, column.first_cell_from(stretch->row_end)};
    cells.begin = taken.end;
    Statistics& statistics = statistics_at({stretch->group, stretch->bucket, field});
    extra_bytes_ -= statistics.extra_bytes();
    const std::string_view device = batch.device(stretch->device);
    if (stretch->bucket == kLeadIn) {
      statistics.add(batch, device, column, taken, {.ends = spec_.needs.ends});
    } else {
      statistics.add(batch, device, column, taken, spec_.needs);
    }
    if (spec_.needs.steps) {
      add_steps(column, taken, *stretch, meters_[field], statistics);
    }
    extra_bytes_ += statistics.extra_bytes();
  }
}

void Partial::add_steps(const Column& column, Range cells, const Stretch& stretch, Meter& meter,
                        Statistics& statistics) {
  if (meter.device_serial != stretch.device_serial) {
    meter = {stretch.device_serial};
  }
  if (stretch.bucket == kLeadIn) {
    meter.reading = as_number(column.value(cells.end - 1));  // only the last is sure to be current
    return;
  }
  for (size_t cell = cells.begin; cell < cells.end; ++cell) {
    if (const auto reading = as_number(column.value(cell))) {
      statistics.add_step(meter.reading.value_or(*reading), *reading);
      meter.reading = reading;
    }
  }
}

Statistics& Partial::statistics_at(const Place& place) {
  const auto [found, added] = numbers_.try_emplace(place, cells_.size());
  return (added ? cells_.emplace_back(Cell{place}) : cells_[found->second]).statistics;
}

void Partial::merge(Partial&& other) {
  for (auto& [place, statistics] : other.cells_) {
    statistics_at({groups_.number_of(other.groups_[place.group]), place.bucket,
                   fields_.number_of(other.fields_[place.field])})
        .merge(std::move(statistics));
  }
  extra_bytes_ += other.extra_bytes_;
  other.clear();
}

void Partial::merge(Group&& group) {
  const uint32_t number = groups_.number_of(group.name);
  for (Group::Cell& cell : group.cells) {
    statistics_at({number, cell.bucket, fields_.number_of((*group.field_names)[cell.field])})
        .merge(std::move(cell.statistics));
  }
}

void Partial::drain_into(std::deque<Group>& groups) {
  if (groups_.size() == 0) {
    return;
  }
  const std::vector<uint32_t> group_ranks = groups_.ranks();
  const std::vector<uint32_t> field_ranks = fields_.ranks();
  const auto field_names = std::make_shared<std::vector<std::string>>(fields_.size());
  for (size_t field = 0; field < fields_.size(); ++field) {
    (*field_names)[field_ranks[field]] = fields_[field];
  }
  // Cells are put in order by their numbers, which are far cheaper to move.
  std::vector<std::vector<std::pair<Place, uint32_t>>> by_group(groups_.size());
  for (uint32_t number = 0; number < cells_.size(); ++number) {
    const Place& place = cells_[number].place;
    by_group[group_ranks[place.group]].emplace_back(
        Place{place.group, place.bucket, field_ranks[place.field]}, number);
  }
  for (auto& places : by_group) {
    if (places.empty()) {
      continue;  // its events have no readings
    }
    if (!std::ranges::is_sorted(places)) {
      std::ranges::sort(places);
    }
    Group& group = groups.emplace_back(Group{groups_[places.front().first.group], field_names});
    group.cells.reserve(places.size());
    for (const auto& [place, number] : places) {
      group.cells.push_back({place.bucket, place.field, std::move(cells_[number].statistics)});
    }
  }
  clear();
}

void Partial::clear() {
  groups_.clear();
  fields_.clear();
  numbers_.clear();
  cells_.clear();
  meters_.clear();
  extra_bytes_ = 0;
}

size_t Partial::memory_bytes() const {
  constexpr size_t kNameBytes = 160;
  // Draining copies the cells.
  return (cells_.capacity() + cells_.size()) * sizeof(Cell) + extra_bytes_ +
         kNameBytes * (groups_.size() + fields_.size());
}

}  // namespace tablesalt
