#pragma once

#include <vector>

#include "bench/options.h"
#include "bench/server/tablesalt_api.h"
#include "tests/support/local_cluster.h"

namespace tablesalt::bench {

// Shards of two replicas each, on three NATS servers. Every request goes to node 0.
class Cluster final : public TablesaltApi {
 public:
  static constexpr size_t kReplicas = 2;
  static constexpr size_t kNatsServers = 3;

  Cluster(const Options& options, size_t shards);

  std::string_view name() const override { return "the cluster"; }
  pid_t pid() const override { return nodes_.front().pid; }
  uint16_t port() const override { return nodes_.front().port; }
  void start() override;
  void stop() override { cluster_.stop_all(); }
  void make_visible() override;  // On every node.
  void compact() override;

  size_t nodes() const { return shards_ * kReplicas; }
  size_t shard_of(size_t node) const { return node % shards_; }

  // The nodes in order, and then the NATS servers.
  std::vector<pid_t> pids();

  // The NATS server that leads the stream of shard 0.
  size_t nats_leader() { return cluster_.nats().leader_of("tablesalt_0"); }

  // The cluster must be stopped.
  size_t node_bytes(size_t node) const { return folder_bytes(cluster_.data(node)); }

 private:
  struct Node {
    pid_t pid;
    uint16_t port;
  };

  size_t shards_;
  testing::LocalCluster cluster_;
  std::vector<Node> nodes_;
};

}  // namespace tablesalt::bench
