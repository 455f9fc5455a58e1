#pragma once

#include <optional>
#include <vector>

#include "store/mutation.h"
#include "store/selection.h"

namespace tablesalt {

constexpr size_t kMaxShards = 128;

// The seed keeps it independent of the salt, or a shard would fill only some of its tablets.
inline size_t shard_of(std::string_view device, size_t shards) {
  constexpr uint64_t kSeed = 0x7368617264;
  return stable_hash(device, kSeed) % shards;
}

// One of the parts into which a cluster divides the devices.
struct Shard {
  size_t index = 0;
  size_t count = 1;

  bool holds(std::string_view device) const { return shard_of(device, count) == index; }
  bool may_hold_any(const DeviceSet& devices) const;
};

// Reads a text such as 0/2.
Result<Shard> parse_shard(std::string_view text);

// What each shard must apply of a mutation; nothing for a shard that it does not concern.
std::vector<std::optional<Mutation>> split_by_shard(Mutation mutation, size_t shards);

}  // namespace tablesalt
