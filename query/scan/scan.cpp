#include "query/scan/scan.h"

#include "query/scan/labels.h"

namespace tablesalt {

Reading::Reading(Snapshot snapshot, Filter filter, Part part, QueryContext& context)
    : snapshot_(std::move(snapshot)),
      filter_(std::move(filter)),
      part_(part),
      context_(context),
      memory_(context),
      devices_memory_(context) {
  DeviceSet& devices = filter_.selection.devices;
  devices = with_labels(*this, devices, std::exchange(filter_.labels, {}), devices_memory_);
}

std::vector<OtherShard*> Reading::other_shards(const DeviceSet& devices) const {
  std::vector<OtherShard*> shards;
  for (const auto& shard : context_.other_shards()) {
    if (shard->may_hold(devices)) {
      shards.push_back(shard.get());
    }
  }
  return shards;
}

void Reading::scan(Merge& merge, const Selection& selection, const ScanOptions& options) const {
  snapshot_.scan(merge, selection, options);
  if (options.tablet) {
    return;
  }
  const Selection& by_device = options.part == Part::label_index ? filter_.selection : selection;
  for (OtherShard* shard : other_shards(by_device.devices)) {
    merge.add(shard->source(selection, options.part), options.from);
  }
}

std::vector<Extent> Reading::extents(const Selection& selection) const {
  std::vector<Extent> extents = snapshot_.extents(selection);
  for (OtherShard* shard : other_shards(selection.devices)) {
    std::ranges::copy(shard->extents(selection), std::back_inserter(extents));
  }
  return extents;
}

void Reading::detach() {
  if (snapshot_.packed) {
    return;
  }
  Selection needed = filter_.to_read();
  needed.from = lead_in_ ? kDawn : needed.from;
  snapshot_ = snapshot_.detached(needed, part_, reads_labels_);
  memory_.hold(snapshot_.packed_bytes(), "narrow it, or read it in pages with limit");
  for (OtherShard* shard : other_shards(needed.devices)) {
    shard->detach(needed, part_, reads_labels_);
  }
}

void Scan::start() {
  Selection selection = filter_.to_read();
  reading_.scan(merge_.emplace(), selection, options_);
  if (reading_.has_lead_in() && !is_of_labels(options_.part)) {
    selection.to = std::exchange(selection.from, kDawn);
    ScanOptions options = options_;
    // The last reading that meets a condition can be anywhere.
    options.part = filter_.conditions.empty() ? Part::summary : Part::rows;
    reading_.scan(*merge_, selection, options);
  }
  holds_memtables_ = !reading_.snapshot().packed;
}

std::optional<Batch> Scan::next() {
  if (!merge_) {
    start();
  }
  for (;;) {
    reading_.context().check();
    auto batch = merge_->next(Merge::Batches::any);
    if (!batch) {
      return std::nullopt;
    }
    options_.from = batch->last_key().successor();
    if (Batch kept = filter_.apply(std::move(*batch)); !kept.empty()) {
      last_batch_bytes_ = kept.memory_bytes();
      return kept;
    }
  }
}

void Scan::rest() {
  // With nothing packed, the memtables had no rows for the merge, and it has let go of them.
  const bool stale = holds_memtables_ && reading_.snapshot().packed_bytes() > 0;
  if (merge_ && (stale || !memory_.hold_if_spare(merge_->memory_bytes() + last_batch_bytes_))) {
    merge_.reset();
    memory_.count(last_batch_bytes_);
  }
}

}  // namespace tablesalt
