#pragma once

#include <map>

#include "tests/support/nats_servers.h"
#include "tests/support/server_process.h"

namespace tablesalt::testing {

// Real tablesalt nodes on real NATS servers. Node n is a replica of shard n mod `shards`.
class LocalCluster {
 public:
  struct Shape {
    size_t shards = 1;
    size_t nats_servers = 1;
    std::string nats_settings;
    std::vector<std::string> flags;  // of every node; they override the cluster's own
    std::string admin_token;
    std::string ca_file;  // if the nodes speak TLS
    std::filesystem::path binary = built_binary();
  };

  explicit LocalCluster(Shape shape);

  NatsServers& nats() { return nats_; }
  ServerProcess& node(size_t number) { return nodes_.at(number); }
  std::filesystem::path data(size_t number) const;

  // With the admin token, if there is one.
  http::Client client(size_t number) const;

  // Starts a node that may not be ready yet.
  ServerProcess& launch(size_t number, const std::vector<std::string>& flags = {});

  // Starts a node, or the first so many, and returns once they are ready.
  void start(size_t number, const std::vector<std::string>& flags = {});
  void start_first(size_t count);
  void wait_until_ready(size_t number);

  void kill(size_t number) { nodes_.erase(number); }

  // Each throws, with the log, unless the node exits with 0. That is also how a sanitizer's report
  // is noticed.
  void stop(size_t number);
  void stop_all();

  std::string logs() const;

 private:
  Shape shape_;
  TempDir folder_;
  NatsServers nats_;
  std::map<size_t, ServerProcess> nodes_;
};

}  // namespace tablesalt::testing
