#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <fstream>

#include "store/run/block.h"
#include "store/store.h"

namespace tablesalt {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;
using prometheus::Registry;

Histogram::BucketBoundaries latency_bounds() {
  return {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30};
}

double seconds(std::chrono::nanoseconds duration) {
  return std::chrono::duration<double>(duration).count();
}

size_t resident_bytes() {
  size_t mapped = 0;
  size_t resident = 0;
  size_t of_files = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files;
  return (resident - of_files) * sysconf(_SC_PAGESIZE);
}

template <typename Builder>
auto& family(Builder builder, Registry& registry, const std::string& name,
             const std::string& help) {
  return builder.Name("tablesalt_" + name).Help(help).Register(registry);
}

auto& gauge(Registry& registry, const std::string& name, const std::string& help) {
  return family(prometheus::BuildGauge(), registry, name, help);
}

auto& counter(Registry& registry, const std::string& name, const std::string& help) {
  return family(prometheus::BuildCounter(), registry, name, help);
}

auto& histogram(Registry& registry, const std::string& name, const std::string& help) {
  return family(prometheus::BuildHistogram(), registry, name, help);
}

double real(uint64_t number) { return static_cast<double>(number); }

void describe_tablets(Registry& registry, const StoreStatus& store) {
  auto& all_events = counter(registry, "events_total", "Events stored.").Add({});
  auto& events = counter(registry, "tablet_events_total", "Events written to a tablet.");
  auto& bytes = gauge(registry, "tablet_bytes", "Size of a tablet's runs.");
  auto& runs = gauge(registry, "tablet_runs", "Runs of a tablet.");
  auto& overlap =
      gauge(registry, "tablet_overlap", "The most runs of a tablet that cover any one time.");
  auto& damaged =
      gauge(registry, "tablet_damaged_runs", "Runs of a tablet in which a read found damage.");
  for (size_t id = 0; const TabletStatus& tablet : store.tablets) {
    const prometheus::Labels labels{{"tablet", std::to_string(id++)}};
    all_events.Increment(real(tablet.events.total));
    events.Add(labels).Increment(real(tablet.events.total));
    bytes.Add(labels).Set(real(tablet.bytes));
    runs.Add(labels).Set(real(tablet.runs));
    overlap.Add(labels).Set(real(tablet.overlap));
    damaged.Add(labels).Set(real(tablet.damaged_runs));
  }
}

void describe_server(Registry& registry, const Metrics::Gauges& now) {
  const auto set = [&](const std::string& name, const std::string& help, uint64_t value) {
    gauge(registry, name, help).Add({}).Set(real(value));
  };
  counter(registry, "rows_decoded_total", "Rows decoded from blocks, by queries and compactions.")
      .Add({})
      .Increment(real(rows_decoded()));
  set("compaction_backlog", "Generations of runs that are due to be merged.",
      now.store.compaction_backlog);
  set("disk_free_bytes", "Free space where the data folder is.", now.store.free_bytes);
  set("disk_size_bytes", "Size of the file system that has the data folder.", now.disk_bytes);
  set("memory_budget_bytes", "The setting memory.", now.budget_bytes);
  set("resident_memory_bytes", "Memory that the process holds, without mapped files.",
      resident_bytes());
  set("ready", "1 if the store can take writes.", now.ready ? 1 : 0);
  auto& memory = gauge(registry, "memory_bytes", "Memory held, by use.");
  memory.Add({{"use", "memtables"}}).Set(real(now.store.memtable_bytes));
  memory.Add({{"use", "writes"}}).Set(real(now.write_bytes));
  memory.Add({{"use", "reads"}}).Set(real(now.read_bytes));
}

}  // namespace

struct Metrics::Families {
  struct Route {
    std::string name;
    Counter& successes;  // kept, because finding a counter by its labels takes a lock and a hash
    Histogram& latency;
  };

  Registry registry;
  Family<Counter>& requests = counter(registry, "requests_total", "Replies, by route and status.");
  Family<Histogram>& latencies = histogram(registry, "request_seconds",
                                           "Time from a request's last byte to its reply's first.");
  Family<Counter>& refusals =
      counter(registry, "events_refused_total",
              "Events refused, by cause. A body refused whole counts as one.");
  Histogram& syncs = histogram(registry, "sync_seconds",
                               "Time to write and sync one group of requests to the log.")
                         .Add({}, latency_bounds());
  std::vector<Route> routes;
};

Metrics::Metrics(const std::vector<std::string>& routes) : families_(std::make_unique<Families>()) {
  gauge(families_->registry, "start_time_seconds", "When the server started.")
      .Add({})
      .SetToCurrentTime();
  // Prometheus sees no rise in a series' first sample, so each must start at 0.
  for (const Code cause : {Code::expired, Code::bad_json, Code::bad_event, Code::bad_device,
                           Code::bad_time, Code::bad_seq, Code::bad_value, Code::event_too_large,
                           Code::bad_parameter, Code::bad_request, Code::unauthorized,
                           Code::forbidden, Code::not_found, Code::request_timeout, Code::too_large,
                           Code::unsupported_encoding, Code::headers_too_large}) {
    count_refusals(cause, 0);
  }
  for (const std::string& name : routes) {
    families_->routes.push_back({name,
                                 families_->requests.Add({{"route", name}, {"status", "200"}}),
                                 families_->latencies.Add({{"route", name}}, latency_bounds())});
  }
}

Metrics::~Metrics() = default;

void Metrics::count_reply(size_t route, int status, std::chrono::nanoseconds duration) {
  const Families::Route& counted = families_->routes[route];
  counted.latency.Observe(seconds(duration));
  (status == 200
       ? counted.successes
       : families_->requests.Add({{"route", counted.name}, {"status", std::to_string(status)}}))
      .Increment();
}

void Metrics::count_refusals(Code cause, size_t count) {
  families_->refusals.Add({{"cause", std::string(name_of(cause))}})
      .Increment(static_cast<double>(count));
}

void Metrics::count_sync(std::chrono::nanoseconds duration) {
  families_->syncs.Observe(seconds(duration));
}

std::string Metrics::page(const Gauges& now) const {
  Registry scraped;  // for what is counted elsewhere
  describe_tablets(scraped, now.store);
  describe_server(scraped, now);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(families_->registry.Collect()) +
         serializer.Serialize(scraped.Collect());
}

}  // namespace tablesalt
