#include "tests/support/nats_servers.h"

#include <fmt/format.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "http/client.h"
#include "tests/support/free_port.h"

namespace tablesalt::testing {

namespace {

std::string program() {
  const char* const chosen = std::getenv("TEST_NATS_SERVER");
  return chosen != nullptr ? chosen : "/usr/sbin/nats-server";
}

}  // namespace

NatsServers::NatsServers(size_t count, const std::string& settings) {
  std::vector<std::string> routes;
  for (size_t i = 0; i < count; ++i) {
    Server& server = servers_.emplace_back();
    server.port = free_port();
    server.route_port = free_port();
    server.monitor_port = free_port();
    routes.push_back(fmt::format("nats://127.0.0.1:{}", server.route_port));
  }
  for (size_t i = 0; i < count; ++i) {
    std::ofstream config(config_of(i));
    config << fmt::format(
        "server_name: n{0}\nlisten: 127.0.0.1:{1}\nhttp: 127.0.0.1:{2}\n"
        "jetstream {{ store_dir: \"{3}\", max_file_store: 100G }}\n{4}\n",
        i, servers_[i].port, servers_[i].monitor_port, data(i).string(), settings);
    if (count > 1) {
      config << fmt::format("cluster {{ name: test, listen: 127.0.0.1:{}, routes: [{}] }}\n",
                            servers_[i].route_port, fmt::join(routes, ", "));
    }
    config.close();
    start(i);
  }
}

std::filesystem::path NatsServers::config_of(size_t server) const {
  return folder_.path() / fmt::format("n{}.conf", server);
}

std::filesystem::path NatsServers::data(size_t server) const {
  return folder_.path() / fmt::format("n{}", server);
}

std::string NatsServers::url(size_t server) const {
  return fmt::format("nats://127.0.0.1:{}", port(server));
}

std::string NatsServers::urls() const {
  std::string all = url(0);
  for (size_t server = 1; server < size(); ++server) {
    all += "," + url(server);
  }
  return all;
}

void NatsServers::start(size_t server) {
  Process& started = servers_[server].process.emplace(
      std::vector<std::string>{program(), "--config", config_of(server)});
  started.wait_until([&] { return started.output().find("Server is ready") != std::string::npos; });
}

void NatsServers::kill(size_t server) {
  process(server).signal(SIGKILL);
  process(server).wait();
}

bool NatsServers::copies_agree(std::string_view stream) const {
  const auto file_of = [&](size_t server, const std::filesystem::path& name) {
    return data(server) / "jetstream/$G/streams" / stream / "msgs" / name;
  };
  using Bytes = std::istreambuf_iterator<char>;
  for (const auto& file : std::filesystem::directory_iterator(file_of(0, ""))) {
    for (size_t server = 0; server < size() && file.path().extension() == ".blk"; ++server) {
      std::ifstream one(file_of(server, file.path().filename()));
      std::ifstream other(file_of((server + 1) % size(), file.path().filename()));
      const auto [left, right] = std::mismatch(Bytes(one), Bytes(), Bytes(other), Bytes());
      if (left != Bytes() && right != Bytes()) {
        return false;
      }
    }
  }
  return true;
}

size_t NatsServers::leader_of(std::string_view stream) const {
  for (int tries = 0; tries < 600; ++tries) {
    if (const auto leader = claimed_leader(stream)) {
      return *leader;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  throw std::runtime_error(fmt::format("the stream {} has no leader", stream));
}

// Each server is asked, and believed only if it names itself.
std::optional<size_t> NatsServers::claimed_leader(std::string_view stream) const {
  for (size_t i = 0; i < size(); ++i) {
    const std::string page =
        http::Client("127.0.0.1", servers_[i].monitor_port).get("/jsz?streams=true").body;
    const size_t leader = page.find(R"("leader": )", page.find(fmt::format("\"{}\"", stream)));
    if (leader != std::string::npos &&
        page.substr(leader).starts_with(fmt::format(R"("leader": "n{}")", i))) {
      return i;
    }
  }
  return std::nullopt;
}

}  // namespace tablesalt::testing
