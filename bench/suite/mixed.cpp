#include <fmt/core.h>

#include <future>

#include "bench/report/markdown.h"
#include "bench/suite/intake.h"
#include "bench/suite/sides.h"
#include "bench/suite/stage.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

constexpr size_t kTicksInHour = std::chrono::hours(1) / Fleet::kTick;

// Asks the queries in turn, each at least once, until `writes` ends. Returns each one's times.
std::vector<Samples> ask_during(const std::future<Intake>& writes, const Server& server,
                                std::span<Probe> probes) {
  std::vector<Samples> reply_ms(probes.size());
  do {
    for (size_t i = 0; i < probes.size(); ++i) {
      reply_ms[i].add(probes[i].ask(server));
    }
  } while (writes.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
  return reply_ms;
}

void measure(Stage& stage, Side side, const Workload& later, Comparison& table) {
  Server& server = *stage.servers[side];
  const Stopwatch watch;
  std::future<Intake> writes =
      std::async(std::launch::async, [&] { return measure_intake(server, later.batches); });
  const std::vector<Samples> reply_ms = ask_during(writes, server, stage.probes);
  const auto turns = static_cast<double>(reply_ms.front().size());
  const double seconds = watch.seconds();
  const Intake intake = writes.get();
  table.add(side, Kind::kRate, "writes, events/s", intake.events_per_second);
  table.add(side, Kind::kTime, "writes, 99th percentile reply, ms", intake.p99_reply_ms);
  table.add(side, Kind::kCost, "peak memory, MB", intake.peak_mb);
  table.add(side, Kind::kRate, "answers to each query, a second", turns / seconds);
  table.add(side, Kind::kCost, "answers to each query", turns);
  for (size_t i = 0; i < reply_ms.size(); ++i) {
    const std::string& name = stage.probes[i].name();
    table.add(side, Kind::kTime, name + ", median ms", reply_ms[i].median());
    table.add(side, Kind::kTime, name + ", 99th percentile ms", reply_ms[i].p99());
  }
}

void mixed(const Options& options) {
  const Fleet past = scaled_fleet(options, kTicksInHour);
  const Time resume = after_past_queries(past);
  const Fleet whole{.ticks = (resume - kEpoch) / Fleet::kTick + options.scaled(4 * kTicksInHour)};
  const PerSide<Workload> later = build_workloads(whole, options, resume);
  print_heading(fmt::format("Mixed: {} events in batches, while one client queries the {} before",
                            figure(later[kSubject].stored.events), figure(past.events())));
  print_paragraph(
      "Writes and queries both go as fast as they are answered, and flushes and compactions run as "
      "they fall due. Of fewer than 100 answers, the 99th percentile is the slowest.");
  Comparison table;
  for (int round = 0; round < options.rounds(1); ++round) {
    Stage stage(past, Data::kAsWritten, options, past_queries(past));
    for (Side side : sides(options)) {
      measure(stage, side, later[side], table);
      const size_t events = past.events() + later[side].stored.events;
      stage.servers[side]->check_count(events * whole.fields, "", whole.end());
      stage.servers[side].reset();
    }
  }
  table.print();
}

}  // namespace

std::vector<Case> mixed_cases() { return {{"mixed", mixed}}; }

}  // namespace tablesalt::bench
