#include "bench/server/cluster.h"

namespace tablesalt::bench {

Cluster::Cluster(const Options& options, size_t shards)
    : TablesaltApi(options.scratch),
      shards_(shards),
      cluster_({.shards = shards,
                .nats_servers = kNatsServers,
                .nats_settings = "max_payload: 8MB",
                .binary = options.binary}) {
  start();
}

void Cluster::start() {
  cluster_.start_first(nodes());
  nodes_.clear();
  for (size_t node = 0; node < nodes(); ++node) {
    nodes_.push_back({cluster_.node(node).pid(), cluster_.node(node).port()});
  }
}

// A node answers a read only once it has applied every acknowledged write of its shard.
void Cluster::make_visible() {
  for (size_t node = 0; node < nodes(); ++node) {
    cluster_.node(node).process().wait_until(
        [&] { return cluster_.client(node).get("/v1/devices?limit=1").status == 200; });
  }
}

void Cluster::compact() {
  for (size_t node = 0; node < nodes(); ++node) {
    require_status(cluster_.client(node).post("/v1/admin/compact"), 200, "/v1/admin/compact");
  }
}

std::vector<pid_t> Cluster::pids() {
  std::vector<pid_t> all;
  all.reserve(nodes() + kNatsServers);
  for (const Node& node : nodes_) {
    all.push_back(node.pid);
  }
  for (size_t server = 0; server < kNatsServers; ++server) {
    all.push_back(cluster_.nats().process(server).pid());
  }
  return all;
}

}  // namespace tablesalt::bench
