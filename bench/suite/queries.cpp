#include <array>
#include <future>
#include <optional>

#include "bench/load/batches.h"
#include "bench/load/usage.h"
#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/suite/intake.h"
#include "bench/suite/query_times.h"
#include "bench/suite/sides.h"
#include "bench/suite/stage.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

// The same for both servers, and well within what either can take.
constexpr double kFeedEventsPerSecond = 100'000;
constexpr size_t kFeedTicksPerRound = 250;  // Ten seconds at that pace.

// How many times as fast as the peer each of `fleet_queries` should be.
constexpr std::array<double, 6> kTargets = {2, 2.5, 2.5, 2.5, 3, 15};

QueryTimes time_at_rest(Stage& stage, const Options& options) {
  QueryTimes times(stage.probes);
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : sides(options)) {
      times.repeat_each(*stage.servers[side], side);
    }
  }
  times.print();
  return times;
}

void compacted(Stage& stage, const Options& options) {
  print_heading(fmt::format("Queries on {} compacted events", figure(stage.fleet.events())));
  QueryTimes times = time_at_rest(stage, options);
  for (size_t i = 0; i < stage.probes.size(); ++i) {
    options.chart->add(stage.probes[i].name(),
                       lead(Kind::kTime, times.medians(i, kSubject), times.medians(i, kBaseline)),
                       kTargets.at(i));
  }
}

void in_memory(const Options& options) {
  Stage stage(scaled_fleet(options, 100), Data::kAsWritten, options);
  print_heading(fmt::format("Queries on {} events just written", figure(stage.fleet.events())));
  time_at_rest(stage, options);
  print_paragraph(fmt::format("tablesalt has {} runs on disk; the rest is in its memtables.",
                              dynamic_cast<Tablesalt&>(*stage.servers[kSubject]).runs()));
}

void after_restart(Stage& stage, const Options& options) {
  print_heading("First queries after a clean restart, with the files in the page cache");
  QueryTimes times(stage.probes);
  Comparison start;
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : sides(options)) {
      Server& server = *stage.servers[side];
      server.stop();
      Stopwatch watch;
      server.start();
      start.add(side, Kind::kTime, "start until ready, ms", watch.ms());
      times.ask_each(server, side);
    }
  }
  times.print();
  start.print();
}

// Runs `work` while the first of the batches go to the server. Returns the rest.
std::span<const Batch> feed_during(const Server& server, std::span<const Batch> batches,
                                   const std::function<void()>& work) {
  std::packaged_task<size_t(const std::stop_token&)> feed([&](const std::stop_token& stop) {
    return post_paced(server, batches, kFeedEventsPerSecond, stop);
  });
  std::future<size_t> sent = feed.get_future();
  std::jthread feeder(std::move(feed));
  work();
  feeder.request_stop();
  std::span<const Batch> rest = batches.subspan(sent.get());
  require(!rest.empty(), "the queries outlasted the events that were to arrive during them");
  return rest;
}

void during_ingest(Stage& stage, const Options& options) {
  print_heading(fmt::format("Queries up to a past time, while {} later events arrive a second",
                            figure(kFeedEventsPerSecond)));
  Time resume = after_past_queries(stage.fleet);
  Fleet longer{.ticks = (resume - kEpoch) / Fleet::kTick + kFeedTicksPerRound * options.rounds()};
  PerSide<Workload> feeds = build_workloads(longer, options, resume);
  PerSide<std::span<const Batch>> unsent;
  for (Side side : sides(options)) {
    unsent[side] = feeds[side].batches;
  }
  std::vector<Probe> probes = make_probes(past_queries(stage.fleet), stage.fleet.history());
  QueryTimes times(probes);
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : sides(options)) {
      Server& server = *stage.servers[side];
      unsent[side] = feed_during(server, unsent[side], [&] { times.repeat_each(server, side); });
      server.make_visible();
      size_t fed = (feeds[side].batches.size() - unsent[side].size()) * kBatchEvents;
      size_t events = stage.fleet.events() + fed;
      server.check_count(events * longer.fields, "", longer.end());
      wait_until_idle(server.pid());
    }
  }
  times.print();
}

}  // namespace

std::vector<Case> query_cases() {
  auto shared = std::make_shared<std::optional<Stage>>();
  auto on_compacted = [shared](void (*run)(Stage&, const Options&)) {
    return [shared, run](const Options& options) {
      if (!*shared) {
        shared->emplace(scaled_fleet(options), Data::kCompacted, options);
      }
      run(**shared, options);
    };
  };
  return {{"in-memory", in_memory},
          {"compacted", on_compacted(compacted)},
          {"after-restart", on_compacted(after_restart)},
          {"during-ingest", on_compacted(during_ingest)}};
}

}  // namespace tablesalt::bench
