#include "tests/support/local_cluster.h"

#include <fmt/format.h>

namespace tablesalt::testing {

LocalCluster::LocalCluster(Shape shape)
    : shape_(std::move(shape)), nats_(shape_.nats_servers, shape_.nats_settings) {}

std::filesystem::path LocalCluster::data(size_t number) const {
  return folder_.path() / std::to_string(number);
}

http::Client LocalCluster::client(size_t number) const {
  http::Client client = http::Client::for_url(
      fmt::format("{}://127.0.0.1:{}", shape_.ca_file.empty() ? "http" : "https",
                  nodes_.at(number).port()),
      shape_.ca_file);
  client.set_token(shape_.admin_token);
  return client;
}

ServerProcess& LocalCluster::launch(size_t number, const std::vector<std::string>& flags) {
  std::vector<std::string> all = {
      "--nats=" + nats_.urls(), fmt::format("--node=node{}", number),
      fmt::format("--shard={}/{}", number % shape_.shards, shape_.shards),
      fmt::format("--stream-copies={}", nats_.size())};
  all.insert(all.end(), shape_.flags.begin(), shape_.flags.end());
  all.insert(all.end(), flags.begin(), flags.end());
  Environment environment;
  if (!shape_.admin_token.empty()) {
    environment["TABLESALT_ADMIN_TOKEN"] = shape_.admin_token;
  }
  nodes_.erase(number);
  return nodes_.try_emplace(number, data(number), all, environment, shape_.binary).first->second;
}

void LocalCluster::start(size_t number, const std::vector<std::string>& flags) {
  launch(number, flags);
  wait_until_ready(number);
}

void LocalCluster::start_first(size_t count) {
  for (size_t number = 0; number < count; ++number) {
    launch(number);
  }
  for (size_t number = 0; number < count; ++number) {
    wait_until_ready(number);
  }
}

void LocalCluster::wait_until_ready(size_t number) {
  node(number).process().wait_until([&] {
    try {
      return client(number).get("/readyz").status == 200;
    } catch (const std::runtime_error&) {
      return false;  // it is between its lobby and its service
    }
  });
}

void LocalCluster::stop(size_t number) {
  if (const int status = node(number).stop(); status != 0) {
    throw std::runtime_error(
        fmt::format("node {} exited with {}:\n{}", number, status, node(number).output()));
  }
  nodes_.erase(number);
}

void LocalCluster::stop_all() {
  while (!nodes_.empty()) {
    stop(nodes_.begin()->first);
  }
}

std::string LocalCluster::logs() const {
  std::string logs;
  for (const auto& [number, process] : nodes_) {
    logs += fmt::format("node {}:\n{}", number, process.output());
  }
  return logs;
}

}  // namespace tablesalt::testing
