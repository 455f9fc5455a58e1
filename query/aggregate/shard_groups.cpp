#include "query/aggregate/shard_groups.h"

namespace tablesalt {

ShardGroups::ShardGroups(const Reading& reading, const AggregateSpec& spec)
    : own_(reading, spec), merged_(spec, reading.filter().selection.from) {
  for (OtherShard* other : reading.other_shards(reading.filter().selection.devices)) {
    if (shards_.empty()) {
      shards_.push_back({[this] { return own_.next(); }});
    }
    shards_.push_back({other->groups(reading.filter(), spec)});
  }
}

std::optional<Group> ShardGroups::next() {
  if (shards_.empty()) {
    return own_.next();
  }
  std::vector<ShardSource*> least;
  for (ShardSource& shard : shards_) {
    if (!shard.first && !shard.ended) {
      shard.first = shard.next();
      shard.ended = !shard.first;
    }
    if (shard.ended) {
      continue;
    }
    if (least.empty() || shard.first->name < least.front()->first->name) {
      least = {&shard};
    } else if (shard.first->name == least.front()->first->name) {
      least.push_back(&shard);
    }
  }
  if (least.size() <= 1) {
    return least.empty() ? std::nullopt : std::exchange(least.front()->first, std::nullopt);
  }
  for (ShardSource* shard : least) {
    merged_.merge(*std::exchange(shard->first, std::nullopt));
  }
  std::deque<Group> groups;
  merged_.drain_into(groups);
  return std::move(groups.front());
}

}  // namespace tablesalt
