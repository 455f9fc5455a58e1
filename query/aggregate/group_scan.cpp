#include "query/aggregate/group_scan.h"

#include <algorithm>

namespace tablesalt {
namespace {

// How far a lane works ahead of the reply.
constexpr size_t kAheadBytes = 512 * KiB;

constexpr std::string_view kAdvice =
    "use a longer every, fewer fields or groups, a shorter time, or no percentiles";

size_t bytes_of(const Group& group) {
  size_t bytes = sizeof group + group.cells.size() * sizeof(Group::Cell);
  for (const Group::Cell& cell : group.cells) {
    bytes += cell.statistics.extra_bytes();
  }
  return bytes;
}

}  // namespace

GroupScan::GroupScan(const Reading& reading, const AggregateSpec& spec)
    : reading_(reading), spec_(spec) {
  if (spec.grouping == AggregateSpec::Grouping::label) {
    labels_.emplace(reading, spec.label);
  }
  const Selection& selection = reading.filter().selection;
  for (const size_t tablet : selection.devices.tablets_among(reading.snapshot().tablets())) {
    lanes_.emplace_back(reading, spec, tablet, labels_ ? &*labels_ : nullptr);
  }
}

std::optional<Group> GroupScan::next() {
  if (std::ranges::any_of(lanes_,
                          [](const Lane& lane) { return !lane.ended && lane.ready.empty(); })) {
    advance_lanes();
  }
  Lane* first = nullptr;
  for (Lane& lane : lanes_) {
    if (!lane.ready.empty() &&
        (first == nullptr || lane.ready.front().name < first->ready.front().name)) {
      first = &lane;
    }
  }
  if (first == nullptr) {
    return std::nullopt;
  }
  Group group = std::move(first->ready.front());
  first->ready.pop_front();
  first->ready_bytes -= bytes_of(group);
  return group;
}

void GroupScan::advance_lanes() {
  const bool quick =
      lanes_.size() == 1 || reading_.snapshot().is_quick(reading_.filter().selection, Part::rows);
  reading_.context().helpers().for_each(lanes_.size(), quick ? 1 : usable_cores(),
                                        [&](size_t lane) { advance(lanes_[lane]); });
  if (spec_.grouping != AggregateSpec::Grouping::device) {
    merge_lanes();
  }
}

void GroupScan::advance(Lane& lane) const {
  const bool by_device = spec_.grouping == AggregateSpec::Grouping::device;
  while (!lane.ended && lane.ready_bytes < kAheadBytes) {
    const auto batch = lane.scan.next();
    lane.ended = !batch;
    if (batch && by_device) {
      add_by_device(lane, *batch);
    } else if (batch) {
      lane.partial.add(*batch, {0, batch->device_count()});
    } else if (by_device) {
      lane.drain();
    }
    lane.count_memory();
  }
}

// All but the batch's last device have ended.
void GroupScan::add_by_device(Lane& lane, const Batch& batch) {
  const size_t last = batch.device_count() - 1;
  if (batch.device(last) != lane.device) {
    lane.partial.add(batch, {0, last});
    lane.drain();
    lane.device = batch.device(last);
  }
  lane.partial.add(batch, {last, last + 1});
}

void GroupScan::merge_lanes() {
  for (; lanes_.size() > 1; lanes_.pop_back()) {
    lanes_.front().partial.merge(std::move(lanes_.back().partial));
    lanes_.back().count_memory();
    lanes_.front().count_memory();
  }
  lanes_.front().drain();
}

void GroupScan::rest() {
  for (Lane& lane : lanes_) {
    lane.scan.rest();
  }
}

GroupScan::Lane::Lane(const Reading& reading, const AggregateSpec& spec, size_t tablet,
                      const LabelGroups* labels)
    : scan(reading, reading.filter(), {.tablet = tablet}),
      partial(spec, reading.filter().selection.from, labels),
      memory(reading.context()) {}

void GroupScan::Lane::drain() {
  const size_t before = ready.size();
  partial.drain_into(ready);
  for (size_t i = before; i < ready.size(); ++i) {
    ready_bytes += bytes_of(ready[i]);
  }
}

// Small aggregates go uncounted, so that they are answered even while others hold all the memory.
void GroupScan::Lane::count_memory() {
  const size_t bytes = partial.memory_bytes() + ready_bytes;
  memory.hold(bytes > 64 * KiB ? bytes : 0, kAdvice);
}

}  // namespace tablesalt
