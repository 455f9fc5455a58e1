#include "bench/suite/intake.h"

#include <algorithm>
#include <functional>

#include "bench/load/batches.h"
#include "bench/load/probe.h"
#include "bench/load/singles.h"
#include "bench/load/usage.h"

namespace tablesalt::bench {
namespace {

// `send` makes the writes and returns each one's milliseconds.
Intake measure(Server& server, size_t events, const std::function<Samples()>& send) {
  MemoryWatch memory(server.pid());
  double cpu_before = cpu_seconds(server.pid());
  Stopwatch watch;
  Samples reply_ms = send();
  server.make_visible();
  double seconds = watch.seconds();
  double cpu = cpu_seconds(server.pid()) - cpu_before;
  auto count = static_cast<double>(events);
  return {count / seconds, 1e9 * cpu / count, reply_ms.p99(), memory.peak_mb()};
}

}  // namespace

Intake measure_intake(Server& server, std::span<const Batch> batches) {
  size_t events = 0;
  for (const Batch& batch : batches) {
    events += batch.events;
  }
  return measure(server, events, [&] { return post_batches(server, batches); });
}

Intake measure_singles(Server& server, std::span<const std::string> requests) {
  return measure(server, requests.size(), [&] { return post_singles(server, requests); });
}

void record(const Intake& intake, Side side, Comparison& table) {
  table.add(side, Kind::kRate, "events/s", intake.events_per_second);
  table.add(side, Kind::kCost, "server CPU, ns an event", intake.cpu_ns_per_event);
  table.add(side, Kind::kCost, "99th percentile reply, ms", intake.p99_reply_ms);
  table.add(side, Kind::kCost, "peak memory, MB", intake.peak_mb);
}

void check_stored(const Server& server, const Fleet& fleet, Tally stored) {
  check_stored(server, fleet, stored, fleet.history());
}

void check_stored(const Server& server, const Fleet& fleet, Tally stored, const History& expected) {
  constexpr size_t kSampledDevices = 8;
  constexpr std::chrono::days kSampledSpan(2);
  if (fleet.content == Content::kInventedNames) {
    // A count of each of a million fields is more than either server need allow.
    server.check_count(stored.events, "temp", fleet.end());
  } else {
    server.check_count(stored.values, "", fleet.end());
  }
  Query sample{.from = std::max(kEpoch, fleet.end() - kSampledSpan), .to = fleet.end()};
  sample.bounded = sample.from != kEpoch;
  for (size_t index = 0; index < fleet.devices; index += fleet.devices / kSampledDevices + 1) {
    sample.device = fleet.device(index);
    Probe(sample, expected).ask(server);
  }
}

Tally load_fleet(Server& server, const Fleet& fleet, Encoding encoding) {
  Workload workload = build_workload(fleet.history(), encoding);
  post_batches(server, workload.batches);
  server.make_visible();
  return workload.stored;
}

double settled_disk_bytes(Server& server) {
  server.compact();
  server.stop();
  return static_cast<double>(server.disk_bytes());
}

}  // namespace tablesalt::bench
