#include "query/aggregate/group_scan.h"

#include <algorithm>

namespace tablesalt {

GroupScan::GroupScan(const Reading& reading, const AggregateSpec& spec)
    : reading_(reading), spec_(spec) {
  if (spec.grouping == AggregateSpec::Grouping::label) {
    labels_.emplace(reading, spec.label);
  }
  const Selection& selection = reading.filter().selection;
  for (const size_t tablet : selection.devices.tablets_among(reading.snapshot().tablets())) {
    lanes_.emplace_back(reading, reading.filter(), ScanOptions{.tablet = tablet}, spec,
                        labels_ ? labels_->finder(tablet) : LabelGroups::Finder());
  }
}

std::optional<Group> GroupScan::next() {
  if (std::ranges::any_of(lanes_, &Lane::must_advance)) {
    advance_lanes();
  }
  Lane* first = nullptr;
  for (Lane& lane : lanes_) {
    if (lane.peek() != nullptr && (first == nullptr || lane.peek()->name < first->peek()->name)) {
      first = &lane;
    }
  }
  return first == nullptr ? std::nullopt : std::optional(first->take());
}

void GroupScan::advance_lanes() {
  const bool quick =
      lanes_.size() == 1 || reading_.snapshot().is_quick(reading_.filter().selection, Part::rows);
  reading_.context().helpers().for_each(lanes_.size(), quick ? 1 : usable_cores(),
                                        [&](size_t lane) { lanes_[lane].advance(); });
  if (spec_.grouping != AggregateSpec::Grouping::device) {
    for (; lanes_.size() > 1; lanes_.pop_back()) {
      lanes_.front().merge(std::move(lanes_.back()));
    }
    lanes_.front().drain();
  }
}

void GroupScan::rest() { std::ranges::for_each(lanes_, &Lane::rest); }

}  // namespace tablesalt
