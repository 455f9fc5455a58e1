#include "query/aggregate/lane.h"

#include <utility>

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

Lane::Lane(const Reading& reading, const Filter& filter, ScanOptions options,
           const AggregateSpec& spec, LabelGroups::Finder labels)
    : by_device_(spec.grouping == AggregateSpec::Grouping::device),
      scan_(reading, filter, std::move(options)),
      partial_(spec, filter.selection.from, labels),
      memory_(reading.context()) {}

void Lane::advance() {
  while (!ended_ && ready_bytes_ < kAheadBytes) {
    const auto batch = scan_.next();
    ended_ = !batch;
    if (batch && by_device_) {
      add_by_device(*batch);
    } else if (batch) {
      partial_.add(*batch, {0, batch->device_count()});
    } else if (by_device_) {
      drain();
    }
    count_memory();
  }
}

// All but the batch's last device have ended.
void Lane::add_by_device(const Batch& batch) {
  const size_t last = batch.device_count() - 1;
  if (batch.device(last) != device_) {
    partial_.add(batch, {0, last});
    drain();
    device_ = batch.device(last);
  }
  partial_.add(batch, {last, last + 1});
}

void Lane::merge(Lane&& other) {
  partial_.merge(std::move(other.partial_));
  other.count_memory();
  count_memory();
}

void Lane::drain() {
  const size_t before = ready_.size();
  partial_.drain_into(ready_);
  for (size_t i = before; i < ready_.size(); ++i) {
    ready_bytes_ += bytes_of(ready_[i]);
  }
}

Group Lane::take() {
  Group group = std::move(ready_.front());
  ready_.pop_front();
  ready_bytes_ -= bytes_of(group);
  return group;
}

// Small aggregates go uncounted, so that they are answered even while others hold all the memory.
void Lane::count_memory() {
  const size_t bytes = partial_.memory_bytes() + ready_bytes_;
  memory_.hold(bytes > 64 * KiB ? bytes : 0, kAdvice);
}

}  // namespace tablesalt
