#include <malloc.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>

#include "cli/commands.h"
#include "config/load_config.h"
#include "server/service.h"

namespace tablesalt {
namespace {

void start_logging(const std::string& level) {
  spdlog::set_default_logger(spdlog::stderr_color_mt("tablesalt"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(level));
}

// Bodies and columns of a megabyte or so come and go all the time. By default glibc would map and
// unmap each, and the page faults would cost as much as the parsing.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 4 * MiB);
  mallopt(M_TRIM_THRESHOLD, 16 * MiB);
  mallopt(M_ARENA_MAX, static_cast<int>(4 * usable_cores()));
}

// Raises the limit on open files, and returns how many connections fit beside the store's files.
size_t connection_limit() {
  constexpr size_t kStoreFiles = 2 * RunFolder::kMaxOpenRuns;
  constexpr size_t kMaxConnections = 100'000;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return std::min(limit.rlim_cur - std::min(kStoreFiles, limit.rlim_cur / 2), kMaxConnections);
}

// Call it before any thread starts, so that they all leave these signals to sigwait.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return signals;
}

}  // namespace

int serve_command(const std::map<std::string, std::string>& flags, const std::string& config_file) {
  Config config = load_config(flags, config_file);
  start_logging(config.log_level);
  keep_freed_memory();
  config.service.http.max_connections = connection_limit();
  const sigset_t stop_signals = block_stop_signals();
  {
    const Service service(config.service);
    spdlog::info("listening on {} with data in {}", service.url(),
                 config.service.store.folder.string());
    int signal = 0;
    sigwait(&stop_signals, &signal);
    spdlog::info("stopping");
  }
  spdlog::info("stopped");
  return 0;
}

}  // namespace tablesalt
