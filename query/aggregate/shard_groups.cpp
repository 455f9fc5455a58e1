#include "query/aggregate/shard_groups.h"

namespace tablesalt {

ShardGroups::ShardGroups(const Reading& reading, const AggregateSpec& spec)
    : own_(reading, spec), merged_(spec, reading.filter().selection.from, nullptr) {
  for (OtherShard* shard : reading.other_shards(reading.filter().selection.devices)) {
    if (lanes_.empty()) {
      lanes_.push_back({[this] { return own_.next(); }});
    }
    lanes_.push_back({shard->groups(reading.filter(), spec)});
  }
}

std::optional<Group> ShardGroups::next() {
  if (lanes_.empty()) {
    return own_.next();
  }
  std::vector<Lane*> least;
  for (Lane& lane : lanes_) {
    if (!lane.first && !lane.ended) {
      lane.first = lane.source();
      lane.ended = !lane.first;
    }
    if (lane.ended) {
      continue;
    }
    if (least.empty() || lane.first->name < least.front()->first->name) {
      least = {&lane};
    } else if (lane.first->name == least.front()->first->name) {
      least.push_back(&lane);
    }
  }
  if (least.size() <= 1) {
    return least.empty() ? std::nullopt : std::exchange(least.front()->first, std::nullopt);
  }
  for (Lane* lane : least) {
    merged_.merge(*std::exchange(lane->first, std::nullopt));
  }
  std::deque<Group> groups;
  merged_.drain_into(groups);
  return std::move(groups.front());
}

}  // namespace tablesalt
