#pragma once

#include "cluster/replica/follower.h"
#include "cluster/shards/shard_link.h"

namespace tablesalt {

// Sends each mutation to the streams of the shards that it concerns. Thread-safe.
class ClusterWriter {
 public:
  ClusterWriter(ShardLink::Means& links, Store& store, Follower& follower);

  // Calls `done` once every stream has its part and this node has applied its own. It throws, and
  // stores nothing, if a part is too large or this node's disk is full.
  void write(Mutation mutation, WriteDone done);

 private:
  struct Write;

  void post(const std::shared_ptr<Write>& write, std::function<void()> step);
  void send(const std::shared_ptr<Write>& write, size_t shard);
  void end_part(const std::shared_ptr<Write>& write, const Error* error);
  void spread_token_change(Clock::time_point doubted);

  ShardLink::Means& links_;
  Membership& membership_;
  Store& store_;
  Follower& follower_;
  std::vector<nats::Publisher> publishers_;  // by shard
  ThreadPool spreaders_{"tokens", 4};
  ThreadPool senders_;
};

}  // namespace tablesalt
