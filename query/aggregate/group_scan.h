#pragma once

#include <deque>
#include <optional>

#include "query/aggregate/partial.h"
#include "query/scan/scan.h"

namespace tablesalt {

// Computes an aggregate's groups, in order of name. Tablets are scanned side by side. A device is
// in one tablet, so groups by device stream out as they end; others are merged once all is read.
class GroupScan {
 public:
  GroupScan(const Reading& reading, const AggregateSpec& spec);

  std::optional<Group> next();
  void rest();

 private:
  struct Lane {
    Lane(const Reading& reading, const AggregateSpec& spec, size_t tablet,
         const LabelGroups* labels);
    void drain();
    void count_memory();

    Scan scan;
    Partial partial;
    QueryMemory memory;
    std::deque<Group> ready;
    size_t ready_bytes = 0;
    std::string device;  // that `partial` is in the middle of
    bool ended = false;
  };

  void advance_lanes();
  void advance(Lane& lane) const;
  static void add_by_device(Lane& lane, const Batch& batch);
  void merge_lanes();

  const Reading& reading_;
  const AggregateSpec& spec_;
  std::optional<LabelGroups> labels_;
  std::deque<Lane> lanes_;
};

}  // namespace tablesalt
