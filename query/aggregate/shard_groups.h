#pragma once

#include "query/aggregate/group_scan.h"

namespace tablesalt {

// An aggregate's groups over all shards, in order of name. Each shard computes its own, and those
// of one name are merged here.
class ShardGroups {
 public:
  ShardGroups(const Reading& reading, const AggregateSpec& spec);

  std::optional<Group> next();
  void rest() { own_.rest(); }

 private:
  struct ShardSource {
    GroupSource next;
    std::optional<Group> first;
    bool ended = false;
  };

  std::vector<ShardSource> shards_;  // none unless there are other shards
  GroupScan own_;
  Partial merged_;
};

}  // namespace tablesalt
