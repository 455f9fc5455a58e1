#pragma once

#include <deque>

#include "cluster/replica/follower.h"
#include "cluster/shards/shard_link.h"

namespace tablesalt {

// Sends each mutation to the streams of the shards that it concerns. Thread-safe.
class ClusterWriter {
 public:
  ClusterWriter(ShardLink::Means& links, Store& store, Follower& follower);

  // Calls `done` once every stream has its part and this node has applied its own. It throws, and
  // stores nothing, if a part is too large or this node's disk is full. It releases the HTTP
  // replies that `done` holds.
  void write(Mutation mutation, WriteDone done);

 private:
  struct Write;
  using Group = std::vector<std::shared_ptr<Write>>;  // whose parts go in one message

  struct Outbox {
    nats::Publisher publisher;
    std::deque<std::shared_ptr<Write>> waiting;
    size_t senders = 0;
  };

  void keep_sending(size_t shard);
  Group take_group(size_t shard);
  void send(const Group& group, size_t shard);
  void await_own(const Group& group, const Mutation& message, Position position);
  void end_parts(const Group& group, const Error* error);
  void end_part(const std::shared_ptr<Write>& write, const Error* error);
  void spread_token_change(Clock::time_point doubted);

  ShardLink::Means& links_;
  Membership& membership_;
  Store& store_;
  Follower& follower_;
  std::mutex mutex_;
  std::vector<Outbox> outboxes_;  // by shard
  ThreadPool spreaders_{"tokens", 4};
  ThreadPool senders_;
};

}  // namespace tablesalt
