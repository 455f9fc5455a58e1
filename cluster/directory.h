#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "cluster/nats/bucket.h"
#include "store/key.h"

namespace tablesalt {

// What a node last said of itself.
struct Member {
  std::string name;
  std::string url;
  size_t shard = 0;
  Position flushed = 0;
  bool ready = false;  // and it said so lately
};

// The cluster's nodes, which find one another in JetStream's key-value store. Thread-safe.
class Directory {
 public:
  static constexpr size_t kMaxNodes = 256;

  // Gives this node its number. Throws Error(bad_config) if it does not fit the cluster.
  Directory(const nats::Connection& connection, const ClusterOptions& options);

  // No node of another name has the same.
  size_t own_number() const { return number_; }

  // While it does this now and then, the stream is kept for it from `flushed` on.
  void announce(Position flushed, bool ready) const;
  void refresh();

  // As of the last refresh, the ready ones first. It leaves out those silent for replica_timeout.
  std::vector<Member> others() const;
  std::vector<Member> others_in(size_t shard) const;

 private:
  std::string entry(Position flushed, bool ready) const;
  size_t claim_number() const;

  const ClusterOptions& options_;
  nats::Bucket bucket_;
  size_t number_ = 0;
  mutable std::mutex mutex_;
  std::vector<Member> others_;
};

}  // namespace tablesalt
