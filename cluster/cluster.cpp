#include "cluster/cluster.h"

#include "cluster/shards/remote_snapshot.h"

namespace tablesalt {

Cluster::Cluster(Membership& membership, Store& store, Nanos change_retention, Reads reads)
    : links_{membership,
             std::chrono::ceil<std::chrono::milliseconds>(reads.timeout + kClusterPatience),
             {"call", 16}},
      history_(membership.stream, membership.options.shard),
      follower_(membership.stream, store, membership.left_behind),
      freshness_(membership.stream, follower_),
      upkeep_(membership, store, freshness_, change_retention),
      shard_server_(freshness_, {reads.timeout, reads.memory, reads.helpers, store, history_,
                                 membership.stream.origin().base}),
      writer_(links_, store, follower_) {}

OtherShards Cluster::other_shards() {
  const Shard& own = links_.membership.options.shard;
  OtherShards others;
  for (size_t shard = 0; shard < own.count; ++shard) {
    if (shard != own.index) {
      others.push_back(std::make_shared<RemoteSnapshot>(links_, shard));
    }
  }
  return others;
}

}  // namespace tablesalt
