#pragma once

#include "store/options.h"
#include "store/shard.h"

// Turns a data folder that no server is using into a replica, and back. A replica has no log of its
// own: its cluster's stream holds what it has not flushed.
namespace tablesalt {

struct Standing {
  bool replica = false;
  uint64_t epoch = 0;  // of a replica, its stream's
  Position position = 0;
};

// A store that is no replica is made if it is missing, and flushed. Throws Error(bad_config) if
// such a store has a device that the shard does not hold.
Standing standing_of(const StoreOptions& options, const Shard& shard);

// The folder must be flushed.
void make_replica(const Path& folder, uint64_t epoch);

void make_standalone(const Path& folder);

}  // namespace tablesalt
