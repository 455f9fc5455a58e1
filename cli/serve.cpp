#include <malloc.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <optional>

#include "base/temp_dir.h"
#include "cli/commands.h"
#include "cli/demo/demo.h"
#include "config/load_config.h"
#include "server/cluster_node.h"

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
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGHUP);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return signals;
}

void warn_of_exposure(const ServiceOptions& options) {
  constexpr size_t kShortToken = 16;
  if (!options.admin_token.empty() && options.admin_token.size() < kShortToken) {
    spdlog::warn("the admin token is short enough to guess; make one with: openssl rand -hex 32");
  }
  if (options.http.tls_certificate.empty() && !http::is_loopback(options.http.host)) {
    spdlog::warn("without tls_cert and tls_key, tokens cross the network in the clear");
  }
}

void reload_tls(auto& service, const ServiceOptions& options) {
  try {
    service.reload_tls();
    spdlog::info(options.http.tls_certificate.empty() ? "TLS is off, so there is nothing to reload"
                                                      : "reloaded the TLS certificate");
  } catch (const Error& error) {
    spdlog::error("{}; keeping the certificate in use", error.message());
  }
}

// For a Service or a ClusterNode.
void serve_until_told(auto& service, const ServiceOptions& options, const sigset_t& signals) {
  spdlog::info("listening on {} with data in {}", service.url(), options.store.folder.string());
  warn_of_exposure(options);
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) {
    reload_tls(service, options);
  }
  spdlog::info("stopping");
}

}  // namespace

int serve_command(ServeCommand command) {
  std::optional<TempDir> demo_folder;
  if (command.is_demo) {
    command.flags["data"] = demo_folder.emplace().path();  // it outranks the variable and the file
  }
  Config config = load_config(command.flags, command.config_file);
  if (command.is_demo && config.service.cluster.is_on()) {
    throw Error(Code::bad_config, "--demo is for a single server; leave out the setting nats");
  }
  start_logging(config.log_level);
  for (const std::string& rule : config.service.store.retention.describe(wall_time())) {
    spdlog::info("{}", rule);
  }
  keep_freed_memory();
  config.service.http.max_connections = connection_limit();
  const sigset_t signals = block_signals();
  if (config.service.cluster.is_on()) {
    ClusterNode node(config.service, [] { kill(getpid(), SIGTERM); });
    serve_until_told(node, config.service, signals);
    node.finish();
  } else {
    Service service(config.service);
    std::optional<Demo> demo;
    if (command.is_demo) {
      demo.emplace(service, config.service.admin_token);
    }
    serve_until_told(service, config.service, signals);
  }
  spdlog::info("stopped");
  return 0;
}

}  // namespace tablesalt
