#include "bench/server/peer.h"

#include <csignal>
#include <thread>
#include <utility>

#include "bench/require.h"
#include "bench/server/replies.h"
#include "tests/support/free_port.h"

namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;
using enum Query::Kind;

constexpr const char* kProgram = "victoria-metrics";

int64_t unix_seconds(Time time) { return unix_ms(time) / 1000; }

std::string selector(const Query& query) {
  std::string devices;
  if (!query.device.empty()) {
    devices = fmt::format(R"({{device="{}"}})", query.device);
  } else if (!query.prefix.empty()) {
    devices = fmt::format(R"({{device=~"{}.*"}})", query.prefix);
  }
  if (!query.field.empty()) {
    return "m_" + query.field + devices;
  }
  return devices.empty() ? R"({__name__=~"m_.*"})" : devices;
}

std::string export_target(const Query& query) {
  std::string target = "/api/v1/export?match[]=" + escape(selector(query));
  if (query.bounded) {
    target += fmt::format("&start={}&end={}", unix_seconds(query.from), unix_seconds(query.to));
  }
  return target;
}

// `expression` has a {} for the selector with its window, which here is the query's whole span.
std::string instant_target(std::string_view expression, const Query& query) {
  std::string range =
      fmt::format("{}[{}s]", selector(query), unix_seconds(query.to) - unix_seconds(query.from));
  return fmt::format("/api/v1/query?time={}&query={}", unix_seconds(query.to),
                     escape(fmt::format(fmt::runtime(expression), range)));
}

// The mean of the devices' means is the fleet's, since each device has as many readings.
std::string aggregate_target(const Query& query) {
  int64_t step = query.every.count();
  std::string range = fmt::format("{}[{}s]", selector(query), step);
  std::string expression =
      query.kind == kMax ? fmt::format("max_over_time({})", range)
      : query.field.empty()
          ? fmt::format("avg(avg_over_time({}) keep_metric_names) by (__name__)", range)
          : fmt::format("avg(avg_over_time({}))", range);
  int64_t last_end = (unix_seconds(query.to) + step - 1) / step * step;
  return fmt::format("/api/v1/query_range?start={}&end={}&step={}&query={}",
                     unix_seconds(query.from) + step, last_end, step, escape(expression));
}

}  // namespace

Peer::Peer(const Options& options, Repeats repeats, bool tls)
    : Server(options.scratch, tls), repeats_(repeats) {
  start();
}

// Debian's build does not know its own version.
std::string Peer::version() {
  testing::Process query({"dpkg-query", "-W", "-f", "${Version}", kProgram});
  if (query.wait() != 0) {
    return "of unknown version";
  }
  std::string text = query.output();
  return text.substr(0, text.find_first_of("+-"));
}

void Peer::start() {
  port_ = testing::free_port();
  std::vector<std::string> argv = {kProgram,
                                   "-storageDataPath=" + data().string(),
                                   fmt::format("-httpListenAddr=127.0.0.1:{}", port_),
                                   "-retentionPeriod=100y",
                                   "-search.disableCache",
                                   "-search.maxUniqueTimeseries=100000000",
                                   "-search.maxQueryDuration=5m"};
  if (repeats_ == Repeats::kMerged) {
    argv.emplace_back("-dedup.minScrapeInterval=1ms");
  }
  if (certificate()) {
    argv.insert(argv.end(), {"-tls", "-tlsCertFile=" + certificate()->file,
                             "-tlsKeyFile=" + certificate()->key_file});
  }
  process_ = std::make_unique<testing::Process>(std::move(argv));
  process_->wait_until([this] { return healthy(); });
}

bool Peer::healthy() const {
  try {
    return client().get("/health").status == 200;
  } catch (const std::runtime_error&) {
    return false;
  }
}

void Peer::stop() {
  // It listens a moment before it handles signals.
  process_->wait_until(
      [this] { return process_->output().find("started VictoriaMetrics") != std::string::npos; });
  process_->signal(SIGTERM);
  require(process_->wait() == 0, "{} did not stop cleanly:\n{}", name(), process_->output());
}

void Peer::check_written(const http::Reply& reply, size_t /*events*/) const {
  require_status(reply, 204, "a write");
}

// A forced merge runs in the background, and skips the parts that another merge holds.
void Peer::compact() {
  double size = 0;
  double earlier_size = 0;
  do {
    get("/internal/force_merge");
    do {
      std::this_thread::sleep_for(1200ms);  // It serves the same /metrics page for a second.
    } while (metric("vm_active_force_merges") + metric("vm_active_merges") > 0);
    earlier_size = std::exchange(size, metric("vm_data_size_bytes"));
  } while (size != earlier_size);
}

std::string Peer::query_target(const Query& query) const {
  if (query.kind == kRaw) {
    return export_target(query);
  }
  return query.kind == kLatest ? instant_target("last_over_time({})", query)
                               : aggregate_target(query);
}

// It keeps about twelve digits of a value, and does not say when the latest one was taken.
void Peer::check_answer(const Query& query, std::string_view body, const Answer& expected) const {
  compare(read_peer_answer(query, body), expected,
          {.relative_error = kRoundingError, .any_time = query.kind == kLatest});
}

void Peer::check_count(size_t expected, std::string_view field, Time end) const {
  size_t values = read_peer_count(
      get(instant_target("sum(count_over_time({}))", {.field = std::string(field), .to = end})));
  require(values == expected, "{} has {} of {} values", name(), values, expected);
}

}  // namespace tablesalt::bench
