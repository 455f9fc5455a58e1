#pragma once

#include "tests/support/local_cluster.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {

constexpr std::string_view kAdminToken = "a-long-enough-admin-token";

// JSON Lines with `each` events of each of the devices d0, d1 and so on.
inline std::string fleet_events(size_t devices, size_t each, size_t first = 0) {
  std::string lines;
  for (size_t device = 0; device < devices; ++device) {
    lines += numbered_events(fmt::format("d{}", device), each, first);
  }
  return lines;
}

// The text of the first member of that name.
inline std::string member(const std::string& json, std::string_view name) {
  const std::string lead = fmt::format(R"("{}":")", name);
  const size_t start = json.find(lead) + lead.size();
  return json.substr(start, json.find('"', start) - start);
}

// For tests of real nodes on real NATS servers. The nodes must stop cleanly at the end.
class ClusterTest : public ::testing::Test {
 protected:
  void start(size_t nodes, LocalCluster::Shape shape = {}) {
    cluster_.emplace(std::move(shape)).start_first(nodes);
  }

  void TearDown() override {
    if (HasFailure()) {
      std::fputs(cluster_->logs().c_str(), stderr);
    }
    cluster_->stop_all();
  }

  http::Client on(size_t node) const { return cluster_->client(node); }

  // The body of a reply that must be a 200.
  std::string ask(size_t node, std::string_view method, std::string_view target,
                  std::string_view body = {}) const {
    const http::Reply reply = on(node).request(method, target, body);
    EXPECT_EQ(reply.status, 200) << method << " " << target << ": " << reply.body;
    return reply.body;
  }

  std::string read(size_t node, std::string_view target) const { return ask(node, "GET", target); }
  void write(size_t node, std::string_view events) const {
    ask(node, "POST", "/v1/events", events);
  }

  size_t stored_events(size_t node) const {
    return std::ranges::count(read(node, "/v1/events?format=ndjson"), '\n');
  }

  // The status of a write with a token.
  int write_with(size_t node, std::string_view token) const {
    http::Client client = on(node);
    client.set_token(token);
    return client.post("/v1/events", numbered_events("with-token", 1)).status;
  }

  // The log of a node that must give up.
  std::string refusal_of(size_t node, const std::vector<std::string>& flags = {}) {
    std::string log;
    try {
      Process& process = cluster_->launch(node, flags).process();
      EXPECT_EQ(process.wait(), 1);
      log = process.output();
    } catch (const std::runtime_error& error) {
      log = error.what();
    }
    cluster_->kill(node);
    return log;
  }

  std::optional<LocalCluster> cluster_;
};

}  // namespace tablesalt::testing
