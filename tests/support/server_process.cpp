#include "tests/support/server_process.h"

#include <charconv>
#include <csignal>
#include <string_view>

namespace tablesalt::testing {
namespace {

std::vector<std::string> serve_command(const std::filesystem::path& binary,
                                       const std::filesystem::path& data,
                                       const std::vector<std::string>& flags) {
  std::vector<std::string> argv = {binary, "serve", "--data", data, "--listen", "127.0.0.1:0"};
  argv.insert(argv.end(), flags.begin(), flags.end());
  return argv;
}

// Returns 0 until the whole line that announces the port is in the log.
uint16_t announced_port(std::string_view log) {
  constexpr std::string_view kAnnouncement = "://127.0.0.1:";
  uint16_t port = 0;
  size_t start = log.find(kAnnouncement);
  size_t end = log.find('\n', start);
  if (end != std::string_view::npos) {
    std::from_chars(log.data() + start + kAnnouncement.size(), log.data() + end, port);
  }
  return port;
}

}  // namespace

std::filesystem::path built_binary() { return TABLESALT_BINARY; }

ServerProcess::ServerProcess(const std::filesystem::path& data,
                             const std::vector<std::string>& flags, const Environment& environment,
                             const std::filesystem::path& binary)
    : process_(serve_command(binary, data, flags), environment) {
  process_.wait_until([this] {
    port_ = announced_port(output());
    return port_ != 0;
  });
}

int ServerProcess::stop() {
  process_.signal(SIGTERM);
  return process_.wait();
}

void ServerProcess::kill() {
  process_.signal(SIGKILL);
  process_.wait();
}

}  // namespace tablesalt::testing
