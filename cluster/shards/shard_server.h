#pragma once

#include <map>

#include "cluster/replica/freshness.h"
#include "cluster/shards/held_snapshot.h"

namespace tablesalt {

// Takes other nodes' calls, and keeps the snapshots that they are about. Thread-safe.
class ShardServer {
 public:
  using Reply = std::function<void(Bytes)>;

  ShardServer(Freshness& freshness, HeldSnapshot::Means means);

  // `request` must live until `reply` is called, which may be on any thread. Never blocks.
  void answer(std::string_view request, Reply reply);

 private:
  void answer_when_fresh(Call call, Reply reply);
  void answer_now(Call call, uint64_t lease, Decoder arguments, Bytes& out);
  void expire_leases(const std::stop_token& stop);

  Freshness& freshness_;
  HeldSnapshot::Means means_;
  std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<HeldSnapshot>> leases_;
  // Not the readers' threads: two nodes whose readers all waited for each other would be stuck.
  ThreadPool workers_;
  std::jthread expirer_;
};

}  // namespace tablesalt
