#pragma once

#include <deque>
#include <optional>

#include "query/aggregate/lane.h"

namespace tablesalt {

// Computes an aggregate's groups, in order of name. Tablets are scanned side by side. A device is
// in one tablet, so groups by device stream out as they end; others are merged once all is read.
class GroupScan {
 public:
  GroupScan(const Reading& reading, const AggregateSpec& spec);

  std::optional<Group> next();
  void rest();

 private:
  void advance_lanes();

  const Reading& reading_;
  const AggregateSpec& spec_;
  std::optional<LabelGroups> labels_;
  std::deque<Lane> lanes_;
};

}  // namespace tablesalt
