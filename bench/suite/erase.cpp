#include <fmt/core.h>

#include <set>
#include <thread>

#include "bench/load/batches.h"
#include "bench/load/probe.h"
#include "bench/load/usage.h"
#include "bench/report/comparison.h"
#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/suites.h"

// Each case here measures a large store against one with a tenth of its history.
namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;

constexpr size_t kDeletes = 2000;

using Hidden = std::function<bool(const Event&)>;

History without(History history, Hidden is_hidden) {
  return [history = std::move(history), is_hidden = std::move(is_hidden)](
             const DeviceFilter& devices, const EventVisitor& visit) {
    history(devices, [&](const Event& event) {
      if (!is_hidden(event)) {
        visit(event);
      }
    });
  };
}

// A compacted store of a fleet, and the column of the table that is about it.
struct Trial {
  const Fleet& fleet;
  Tablesalt& server;
  Side side;
  Comparison& table;

  void note(std::string_view name, double value) const {
    table.add(side, Kind::kCost, name, value);
  }

  // A query of all the data, and one of the last readings.
  std::vector<Probe> probes(const History& history, Time end) const {
    return make_probes({{.name = "mean of a field",
                         .kind = Query::Kind::kMean,
                         .field = "temp",
                         .every = 1h,
                         .to = end},
                        {.name = "latest", .kind = Query::Kind::kLatest, .to = end}},
                       history);
  }

  void time(std::span<Probe> queries, std::string_view when) const {
    for (Probe& probe : queries) {
      note(fmt::format("{}, {}, ms", probe.name(), when), probe.repeat(server).median());
    }
  }

  double run_bytes() const { return server.metric("tablesalt_tablet_bytes"); }

  // Half of the data has gone. The runs keep their summaries and their fixed costs.
  void await_disk(double bytes_before, const Stopwatch& watch) const {
    while (run_bytes() > 0.85 * bytes_before) {
      require(watch.seconds() < 120, "the disk was not given back");
      std::this_thread::sleep_for(20ms);
    }
    note("until the disk shrinks unasked, s", watch.seconds());
    for (double last = 0; run_bytes() != last;) {
      last = run_bytes();
      std::this_thread::sleep_for(2s);
    }
    note("runs before, MB", bytes_before / 1e6);
    note("runs afterwards, MB", run_bytes() / 1e6);
  }
};

double erase(http::Client& client, const std::string& parameters) {
  const Stopwatch watch;
  const http::Reply reply = client.request("DELETE", "/v1/events?" + parameters);
  require(reply.status == 200, "a delete got {}: {}", reply.status, reply.body);
  return watch.ms();
}

Time middle_of(const Fleet& fleet) {
  return kEpoch + Fleet::kTick * static_cast<int64_t>(fleet.ticks / 2);
}

// The newer half, so that every device loses its last reading.
void delete_half(const Trial& trial) {
  const Time middle = middle_of(trial.fleet);
  auto left = trial.probes(
      without(trial.fleet.history(), [&](const Event& event) { return event.time >= middle; }),
      middle);
  auto all = trial.probes(trial.fleet.history(), trial.fleet.end());
  trial.time(all, "before");
  const double bytes = trial.run_bytes();
  http::Client client = trial.server.client();
  const Stopwatch watch;
  trial.note("the delete, ms", erase(client, fmt::format("all=true&from={}", unix_ms(middle))));
  trial.time(left, "at once");
  trial.await_disk(bytes, watch);
  trial.time(left, "afterwards");
}

// Each takes the first tick of one device.
void delete_often(const Trial& trial) {
  const Time end = kEpoch + Fleet::kTick;
  std::set<std::string, std::less<>> devices;
  while (devices.size() < kDeletes) {
    devices.insert(trial.fleet.device(devices.size()));
  }
  auto left = trial.probes(without(trial.fleet.history(),
                                   [&](const Event& event) {
                                     return event.time < end && devices.contains(event.device);
                                   }),
                           trial.fleet.end());
  auto all = trial.probes(trial.fleet.history(), trial.fleet.end());
  trial.time(all, "before");
  http::Client client = trial.server.client();
  Samples reply_ms;
  for (const std::string& device : devices) {
    reply_ms.add(erase(client, fmt::format("device={}&to={}", escape(device), unix_ms(end))));
  }
  trial.note("a delete, ms", reply_ms.median());
  trial.note("its 99th percentile, ms", reply_ms.p99());
  trial.time(left, "at once");
  wait_until_idle(trial.server.pid());
  trial.time(left, "once idle");
}

// The cutoff moves with the clock, so only `latest` has an answer that can be checked.
void expire_half(const Trial& trial) {
  auto all = trial.probes(trial.fleet.history(), trial.fleet.end());
  const std::span<Probe> latest = std::span(all).last(1);
  trial.time(latest, "before");
  const double bytes = trial.run_bytes();
  const auto age = std::chrono::duration_cast<std::chrono::seconds>(
      std::chrono::system_clock::now() - middle_of(trial.fleet));
  trial.server.stop();
  trial.server.set_flags({"--retention", fmt::format("{}s", age.count())});
  const Stopwatch watch;
  trial.server.start();
  trial.await_disk(bytes, watch);
  trial.time(latest, "afterwards");
}

// With fewer ticks, expiry would reach the last one while it is measured.
Fleet fleet_of(const Options& options, size_t ticks) {
  return {.ticks = std::max<size_t>(options.scaled(ticks), 40)};
}

Case case_of(std::string name, std::string title, void (*measure)(const Trial&)) {
  return {std::move(name), [title = std::move(title), measure](const Options& options) {
            print_heading(title);
            const PerSide<Fleet> fleets = {fleet_of(options, Fleet().ticks),
                                           fleet_of(options, Fleet().ticks / 10)};
            Comparison table(figure(fleets[kSubject].events()) + " events",
                             figure(fleets[kBaseline].events()) + " events");
            for (const Side side : {kBaseline, kSubject}) {
              const Workload workload = build_workload(fleets[side].history(), Encoding::kJson);
              for (int round = 0; round < options.rounds(1); ++round) {
                Tablesalt server(options);
                post_batches(server, workload.batches);
                server.compact();
                measure({fleets[side], server, side, table});
              }
            }
            table.print();
          }};
}

}  // namespace

std::vector<Case> erase_cases() {
  return {case_of("delete", "Deleting half of all events", delete_half),
          case_of("deletes", fmt::format("{} small deletes", figure(kDeletes)), delete_often),
          case_of("expiry", "Expiring half of all events", expire_half)};
}

}  // namespace tablesalt::bench
