#pragma once

#include <deque>
#include <optional>
#include <string>

#include "tests/support/process.h"

namespace tablesalt::testing {

// Real NATS servers on loopback, with JetStream. Several form a cluster. They are Debian's, or the
// program that the variable TEST_NATS_SERVER names.
class NatsServers {
 public:
  // `settings` are further lines of each one's config. Returns once they take connections.
  explicit NatsServers(size_t count, const std::string& settings = "");

  size_t size() const { return servers_.size(); }
  uint16_t port(size_t server) const { return servers_[server].port; }
  Process& process(size_t server) { return *servers_[server].process; }

  std::filesystem::path data(size_t server) const;

  // The setting `nats` for one server, and for all.
  std::string url(size_t server) const;
  std::string urls() const;

  void start(size_t server);
  void kill(size_t server);

  // Whether the servers' files of a stream are the same, as far as all of them go.
  bool copies_agree(std::string_view stream) const;

  // The server that leads a stream, once one does.
  size_t leader_of(std::string_view stream) const;

 private:
  struct Server {
    uint16_t port = 0;
    uint16_t route_port = 0;
    uint16_t monitor_port = 0;
    std::optional<Process> process;
  };

  std::filesystem::path config_of(size_t server) const;
  std::optional<size_t> claimed_leader(std::string_view stream) const;

  TempDir folder_;
  std::deque<Server> servers_;
};

}  // namespace tablesalt::testing
