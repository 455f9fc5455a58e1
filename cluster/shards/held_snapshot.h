#pragma once

#include <mutex>

#include "cluster/shards/protocol.h"
#include "query/aggregate/group_scan.h"
#include "query/changes/shard_feed.h"
#include "store/store.h"

namespace tablesalt {

// The answering side of the calls that another shard's query makes. Thread-safe.
class HeldSnapshot {
 public:
  // What they share. It must outlive them.
  struct Means {
    std::chrono::nanoseconds timeout;
    MemoryBudget& memory;
    ThreadPool& helpers;
    Store& store;
    History& history;
    Position base;  // of the stream
  };

  explicit HeldSnapshot(const Means& means);

  // Appends the result.
  void answer(Call call, Decoder arguments, Bytes& out);

  // Ends the call under way, if there is one.
  void abandon() { abandoned_ = true; }

  // Whether the node that asked seems to have gone.
  bool has_expired() const { return Clock::now() > expiry_.load(); }

 private:
  struct Aggregate {
    AggregateSpec spec;
    std::optional<Reading> reading;
    std::optional<GroupScan> groups;
  };

  void renew();
  void detach(Decoder& in);
  void scan(Decoder& in, Bytes& out);
  void start_groups(Decoder& in);
  void next_groups(Bytes& out);
  void changes(Decoder& in, Bytes& out);

  const Means& means_;
  std::atomic<bool> abandoned_ = false;
  std::atomic<Clock::time_point> expiry_;
  std::mutex mutex_;
  Snapshot snapshot_;
  QueryContext context_;
  QueryMemory memory_;
  std::optional<Aggregate> aggregate_;
  std::optional<ShardFeed> feed_;
};

}  // namespace tablesalt
