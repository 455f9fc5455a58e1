#pragma once

#include <deque>
#include <string>

#include "query/aggregate/partial.h"
#include "query/scan/scan.h"

namespace tablesalt {

// Turns one scan into an aggregate's groups, in order of name. Groups by device are ready as each
// ends; others only once the scan has ended and the lane is drained. For one thread at a time.
class Lane {
 public:
  // All that it is given by reference must outlive it.
  Lane(const Reading& reading, const Filter& filter, ScanOptions options, const AggregateSpec& spec,
       LabelGroups::Finder labels = {});

  // Reads until enough groups are ready, or to the end.
  void advance();
  bool must_advance() const { return !ended_ && ready_.empty(); }

  // Takes over what another has not drained.
  void merge(Lane&& other);
  void drain();

  // The first group that is ready, or null. Only if there is one may it be taken.
  const Group* peek() const { return ready_.empty() ? nullptr : &ready_.front(); }
  Group take();

  // See Scan::rest.
  void rest() { scan_.rest(); }

 private:
  void add_by_device(const Batch& batch);
  void count_memory();

  bool by_device_;
  Scan scan_;
  Partial partial_;
  QueryMemory memory_;
  std::deque<Group> ready_;
  size_t ready_bytes_ = 0;
  std::string device_;  // that partial_ is in the middle of
  bool ended_ = false;
};

}  // namespace tablesalt
