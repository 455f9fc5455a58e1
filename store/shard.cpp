#include "store/shard.h"

#include <algorithm>

namespace tablesalt {
namespace {

using Parts = std::vector<std::optional<Mutation>>;

Parts split_events(const Mutation& mutation, size_t shards) {
  std::vector<MutationBuilder> builders;
  for (size_t shard = 0; shard < shards; ++shard) {
    builders.emplace_back(mutation.bytes().size() / shards);
    for (const std::string_view name : mutation.name_list()) {
      builders.back().add_name(name);
    }
  }
  mutation.for_each_event([&](std::string_view device, EventRecord record) {
    builders[shard_of(device, shards)].add_event(device, record);
  });
  Parts parts(shards);
  for (size_t shard = 0; shard < shards; ++shard) {
    if (builders[shard].mark().events > 0) {
      parts[shard] = std::move(builders[shard]).finish(mutation.kind());
    }
  }
  return parts;
}

}  // namespace

bool Shard::may_hold_any(const DeviceSet& devices) const {
  return !devices.list() ||
         std::ranges::any_of(*devices.list(), [&](const auto& device) { return holds(device); });
}

Parts split_by_shard(Mutation mutation, size_t shards) {
  const Mutation::Kind kind = mutation.kind();
  Parts parts(shards);
  if (shards == 1) {
    parts.front() = std::move(mutation);
  } else if (kind == Mutation::Kind::write || kind == Mutation::Kind::labels) {
    parts = split_events(mutation, shards);
  } else {
    const DeviceSet devices =
        kind == Mutation::Kind::erase ? mutation.erased().devices : DeviceSet();
    for (size_t shard = 0; shard < shards; ++shard) {
      if (Shard{shard, shards}.may_hold_any(devices)) {
        parts[shard] = Mutation::parse(mutation.bytes());
      }
    }
  }
  return parts;
}

}  // namespace tablesalt
