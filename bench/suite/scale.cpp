#include <fmt/core.h>

#include "bench/load/batches.h"
#include "bench/load/crowd.h"
#include "bench/load/probe.h"
#include "bench/load/usage.h"
#include "bench/report/markdown.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/intake.h"
#include "bench/suite/suites.h"

// Each case here measures tablesalt under strain against tablesalt at ease.
namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::array<Side, 2> kEaseThenStrain = {kBaseline, kSubject};
constexpr int kLongCaseRounds = 1;

PerSide<Workload> build_workloads(const PerSide<Fleet>& fleets) {
  return {build_workload(fleets[kSubject].history(), Encoding::kJson),
          build_workload(fleets[kBaseline].history(), Encoding::kJson)};
}

Probe last_ten_minutes(const Fleet& fleet) {
  return {{.from = fleet.end() - 10min, .to = fleet.end(), .bounded = true}, fleet.history()};
}

// All bodies are built ahead, which takes 9 GB: any pause to build more would let compaction
// catch up unseen.
void tenfold(const Options& options) {
  Fleet usual = scaled_fleet(options);
  PerSide<Fleet> fleets = {Fleet{.ticks = 10 * usual.ticks}, usual};
  print_heading(fmt::format("Ten times the data: {} events", figure(fleets[kSubject].events())));
  PerSide<Workload> workloads = build_workloads(fleets);
  PerSide<Probe> scans = {last_ten_minutes(fleets[kSubject]), last_ten_minutes(usual)};
  Comparison table("ten times", "usual");
  for (int round = 0; round < options.rounds(kLongCaseRounds); ++round) {
    for (Side side : kEaseThenStrain) {
      Tablesalt server(options);
      record(measure_intake(server, workloads[side].batches), side, table);
      table.add(side, Kind::kCost, "open files at the last reply", open_files(server.pid()));
      table.add(side, Kind::kCost, "runs at the last reply", server.runs());
      table.add(side, Kind::kCost, "most runs over one time, mean of the tablets",
                server.metric("tablesalt_tablet_overlap") / static_cast<double>(server.tablets()));
      wait_until_idle(server.pid());
      table.add(side, Kind::kCost, "runs once idle", server.runs());
      scans[side].ask(server);
      table.add(side, Kind::kCost, "scan of the last ten minutes, ms",
                scans[side].repeat(server).median());
      check_stored(server, fleets[side], workloads[side].stored);
    }
  }
  table.print();
}

void record_recovery(Tablesalt& server, Side side, Comparison& table) {
  server.kill();
  Stopwatch watch;
  server.start();
  table.add(side, Kind::kCost, "ready after kill -9, ms", watch.ms());
}

void record_queries(Tablesalt& server, std::span<Probe> probes, Side side, Comparison& table) {
  MemoryWatch memory(server.pid());
  server.compact();
  for (Probe& probe : probes) {
    table.add(side, Kind::kCost, probe.name() + ", ms", probe.repeat(server).median());
  }
  table.add(side, Kind::kCost, "peak memory compacting and querying, MB", memory.peak_mb());
}

void million(const Options& options) {
  PerSide<Fleet> fleets = {Fleet{.devices = options.scaled(1'000'000), .ticks = 4},
                           scaled_fleet(options)};
  std::string title = figure(fleets[kSubject].devices) + " devices";
  print_heading(title + ", with 4 events each");
  PerSide<Workload> workloads = build_workloads(fleets);
  PerSide<std::vector<Probe>> probes;
  for (Side side : kEaseThenStrain) {
    probes[side] = make_probes(fleet_queries(fleets[side]), fleets[side].history());
  }
  Comparison table(title, "usual fleet");
  for (int round = 0; round < options.rounds(kLongCaseRounds); ++round) {
    for (Side side : kEaseThenStrain) {
      Tablesalt server(options);
      record(measure_intake(server, workloads[side].batches), side, table);
      record_recovery(server, side, table);
      check_stored(server, fleets[side], workloads[side].stored);
      record_queries(server, probes[side], side, table);
    }
  }
  table.print();
}

void record_small_query(const Server& server, Probe& probe, Side side, Comparison& table) {
  Samples reply_ms = probe.repeat(server);
  table.add(side, Kind::kTime, probe.name() + ", ms", reply_ms.median());
  table.add(side, Kind::kCost, "its 99th percentile, ms", reply_ms.p99());
}

// The first quarter of the events goes in ahead, to give the stalled readers a long reply.
void crowd(const Options& options) {
  Crowd::Size size{
      .idle = options.scaled(5000), .slow = options.scaled(5000), .stalled = options.scaled(300)};
  print_heading(fmt::format("Beside {} idle connections, {} slow senders and {} stalled readers",
                            figure(size.idle), figure(size.slow), figure(size.stalled)));
  raise_open_file_limit();
  Fleet fleet = scaled_fleet(options);
  Workload workload = build_workload(fleet.history(), Encoding::kJson);
  std::span<const Batch> batches = workload.batches;
  Probe probe(small_query(fleet), fleet.history());
  Comparison table("crowded", "alone");
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : kEaseThenStrain) {
      Tablesalt server(options);
      post_batches(server, batches.first(batches.size() / 4));
      Crowd others(server, side == kSubject ? size : Crowd::Size());
      wait_until_idle(server.pid());
      record(measure_intake(server, batches.subspan(batches.size() / 4)), side, table);
      wait_until_idle(server.pid());
      record_small_query(server, probe, side, table);
      table.add(side, Kind::kCost, "others still connected at the end", others.connected());
      check_stored(server, fleet, workload.stored);
    }
  }
  table.print();
}

}  // namespace

std::vector<Case> scale_cases() {
  return {{"tenfold", tenfold}, {"million", million}, {"crowd", crowd}};
}

}  // namespace tablesalt::bench
