#pragma once

#include <optional>

#include "query/context.h"
#include "query/scan/filter.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {

// What one query reads from. All its scans share it.
class Reading {
 public:
  // With Part::summary, its scans may read nothing else but labels. It narrows the selection to the
  // devices that have the filter's labels.
  Reading(Snapshot snapshot, Filter filter, Part part, QueryContext& context);

  const Snapshot& snapshot() const { return snapshot_; }  // of this node's shard
  const Filter& filter() const { return filter_; }
  QueryContext& context() const { return context_; }

  // Those that may hold some of the devices.
  std::vector<OtherShard*> other_shards(const DeviceSet& devices) const;

  // As those of a Snapshot, but over all shards. A scan of one tablet is of this node's alone.
  void scan(Merge& merge, const Selection& selection, const ScanOptions& options) const;
  std::vector<Extent> extents(const Selection& selection) const;

  // From now on, scans also give the last readings before the selection's start.
  void include_lead_in() { lead_in_ = filter_.selection.from != kDawn; }
  bool has_lead_in() const { return lead_in_; }

  // Says that no scan from now on reads labels, which spares detach a copy of them.
  void forgo_labels() { reads_labels_ = false; }

  // Says that its scans read no more than this, for a query that learns so only once it has begun.
  void narrow(Selection selection, Part part) {
    selection.devices.intersect(filter_.selection.devices);
    filter_.selection = std::move(selection);
    part_ = part;
  }

  // Lets go of the memtables, before a long time at work or waiting for a client. Scans under way
  // must rest afterwards.
  void detach();

 private:
  Snapshot snapshot_;
  Filter filter_;
  Part part_;
  QueryContext& context_;
  QueryMemory memory_;
  QueryMemory devices_memory_;
  bool lead_in_ = false;
  bool reads_labels_ = true;
};

// The one scan behind every query: the filtered rows of a snapshot, in key order.
class Scan {
 public:
  // `filter` is the reading's or a narrower one. Both must outlive the scan.
  Scan(const Reading& reading, const Filter& filter, ScanOptions options = {})
      : reading_(reading),
        filter_(filter),
        options_(std::move(options)),
        memory_(reading.context()) {}

  // A batch with at least one row, or nothing at the end.
  std::optional<Batch> next();

  // Says that the next call may be a while. The scan keeps its place, but drops what it has decoded
  // ahead if memory is short or the reading was detached.
  void rest();

 private:
  void start();

  const Reading& reading_;
  const Filter& filter_;
  ScanOptions options_;
  std::optional<Merge> merge_;
  bool holds_memtables_ = false;
  size_t last_batch_bytes_ = 0;  // which the caller may still hold
  QueryMemory memory_;
};

}  // namespace tablesalt
