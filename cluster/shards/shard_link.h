#pragma once

#include <mutex>

#include "base/thread_pool.h"
#include "cluster/membership.h"
#include "cluster/shards/protocol.h"

namespace tablesalt {

// Calls about one snapshot of another shard. The first finds a replica that answers, and has it
// hold the snapshot until this is destroyed. Thread-safe.
class ShardLink {
 public:
  // What links share. It must outlive them.
  struct Means {
    Membership& membership;
    std::chrono::milliseconds timeout;  // of a call
    ThreadPool callers;                 // for calls that nobody waits for
  };

  ShardLink(Means& means, size_t shard)
      : means_(means), shard_{shard, means.membership.options.shard.count} {}
  ShardLink(const ShardLink&) = delete;
  ShardLink& operator=(const ShardLink&) = delete;
  ~ShardLink();

  const Shard& shard() const { return shard_; }

  // Gives the result, or throws the replica's Error or Error(unavailable).
  std::string call(Call call, std::string_view arguments = {});

 private:
  struct Lease {
    Member replica;
    uint64_t id;
  };

  const Lease& lease();
  Lease open() const;

  Means& means_;
  Shard shard_;
  std::mutex mutex_;
  std::optional<Lease> lease_;
};

// Returns once that node has every write that was acknowledged before the call.
void make_catch_up(Membership& membership, const Member& node, Clock::time_point deadline);

}  // namespace tablesalt
