#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "bench/options.h"
#include "bench/report/ranking.h"
#include "bench/workload/fleet.h"

// The parts of the suite `wide`. Each times some features at one size, beside the plain way to do
// the same, or beside the peer.
namespace tablesalt::bench {

struct Trial {
  std::string_view size;
  Fleet fleet;
  bool singly;  // Messages are posted one to a request, as a webhook does.
  const Options& options;
  Ranking& ranking;

  void add(std::string_view name, const Samples& ms, std::string_view baseline,
           const Samples& baseline_ms) const {
    ranking.add({fmt::format("{} ({})", name, size), std::string(baseline), {ms, baseline_ms}});
  }
};

void time_senders(const Trial& trial);
void time_imports(const Trial& trial);
void time_reads(const Trial& trial);
void time_backup(const Trial& trial);
void time_starts(const Trial& trial);

}  // namespace tablesalt::bench
