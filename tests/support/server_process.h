#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "http/client.h"
#include "tests/support/process.h"

namespace tablesalt::testing {

// The tablesalt binary of this build.
std::filesystem::path built_binary();

// For the tests that turn tokens on.
constexpr std::string_view kAdmin = "the-admin-token-of-this-test";
inline Environment with_admin_token() { return {{"TABLESALT_ADMIN_TOKEN", std::string(kAdmin)}}; }

// A real `tablesalt serve` on a free loopback port.
class ServerProcess {
 public:
  // Returns once the server is ready. Throws, with its log, if it exits first.
  explicit ServerProcess(const std::filesystem::path& data,
                         const std::vector<std::string>& flags = {},
                         const Environment& environment = {},
                         const std::filesystem::path& binary = built_binary());

  Process& process() { return process_; }
  uint16_t port() const { return port_; }
  pid_t pid() const { return process_.pid(); }
  std::string output() const { return process_.output(); }

  // A new client, with a connection of its own.
  http::Client client() const { return {"127.0.0.1", port_}; }

  // Sends SIGTERM and returns the exit status.
  int stop();

  // Sends SIGKILL and waits for the end.
  void kill();

 private:
  Process process_;
  uint16_t port_ = 0;
};

}  // namespace tablesalt::testing
