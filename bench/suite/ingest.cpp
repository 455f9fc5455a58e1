#include <fmt/core.h>

#include "bench/load/singles.h"
#include "bench/load/usage.h"
#include "bench/report/markdown.h"
#include "bench/suite/intake.h"
#include "bench/suite/sides.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

constexpr std::string_view kDisk = "disk, bytes a value";

// These hardly vary, and the peer is slow to compact, so one round has them.
void record_layout(Server& server, Side side, Tally stored, Comparison& table) {
  if (const auto* ours = dynamic_cast<const Tablesalt*>(&server)) {
    table.add(side, Kind::kCost, "busiest tablet, × its fair share",
              ours->busiest_tablet_share() * static_cast<double>(ours->tablets()));
  }
  MemoryWatch memory(server.pid());
  table.add(side, Kind::kCost, kDisk,
            settled_disk_bytes(server) / static_cast<double>(stored.values));
  table.add(side, Kind::kCost, "peak memory compacting, MB", memory.peak_mb());
}

void batches(const Options& options) {
  Fleet fleet = scaled_fleet(options);
  print_heading(fmt::format("Batches: {} events over 4 connections", figure(fleet.events())));
  PerSide<Workload> workloads = build_workloads(fleet, options);
  Comparison table;
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : sides(options)) {
      auto server = start_server(side, options);
      record(measure_intake(*server, workloads[side].batches), side, table);
      check_stored(*server, fleet, workloads[side].stored);
      if (round == 0) {
        record_layout(*server, side, workloads[side].stored, table);
      }
    }
  }
  table.print();
  options.chart->add("batches", table.lead("events/s"), 5);
  options.chart->add("disk", table.lead(kDisk), 1 / 0.9);
  options.chart->add("peak memory", table.lead("peak memory, MB"), 1);
}

void singles(const Options& options) {
  Fleet fleet = scaled_fleet(options, 50);
  print_heading(fmt::format("Single events: {} over 128 connections", figure(fleet.events())));
  PerSide<Workload> workloads = build_workloads(fleet, options);
  Comparison table;
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : sides(options)) {
      auto server = start_server(side, options);
      std::vector<std::string> requests = single_requests(*server, workloads[side].batches);
      record(measure_singles(*server, requests), side, table);
      check_stored(*server, fleet, workloads[side].stored);
    }
  }
  table.print();
  options.chart->add("single events", table.lead("events/s"), 2);
}

}  // namespace

std::vector<Case> ingest_cases() { return {{"batches", batches}, {"singles", singles}}; }

}  // namespace tablesalt::bench
