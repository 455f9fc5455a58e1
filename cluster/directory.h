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
  bool ready = false;
  Nanos silence = 0;  // how much earlier than the latest of all nodes it said so

  bool is_silent() const { return silence > 5 * kSecond; }
};

// The cluster's nodes, which find one another in JetStream's key-value store. Thread-safe.
class Directory {
 public:
  static constexpr size_t kMaxNodes = 256;

  // Enters this node, as not ready. Throws Error(bad_config) if it does not fit the cluster.
  Directory(const nats::Connection& connection, const ClusterOptions& options);

  // No node of another name has the same.
  size_t own_number() const { return number_; }

  void announce(Position flushed, bool ready) const;
  void refresh();

  // As of the last refresh, the likeliest to answer first.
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
