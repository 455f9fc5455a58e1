#pragma once

#include "cluster/replica/stream_history.h"
#include "cluster/replica/upkeep.h"
#include "cluster/shards/shard_server.h"
#include "cluster/writer.h"
#include "query/other_shard.h"

namespace tablesalt {

// What a node has that a single server lacks, wired together. See docs/cluster.md.
class Cluster {
 public:
  // What it shares with the node's own queries.
  struct Reads {
    std::chrono::nanoseconds timeout;
    MemoryBudget& memory;
    ThreadPool& helpers;
  };

  Cluster(Membership& membership, Store& store, Nanos change_retention, Reads reads);

  ClusterWriter& writer() { return writer_; }
  Freshness& freshness() { return freshness_; }
  History& history() { return history_; }
  ShardServer& shard_server() { return shard_server_; }

  // For one query.
  OtherShards other_shards();

 private:
  ShardLink::Means links_;
  StreamHistory history_;
  Follower follower_;
  Freshness freshness_;
  Upkeep upkeep_;
  ShardServer shard_server_;
  ClusterWriter writer_;
};

}  // namespace tablesalt
