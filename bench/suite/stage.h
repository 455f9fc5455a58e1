#pragma once

#include <memory>
#include <vector>

#include "bench/load/probe.h"
#include "bench/options.h"
#include "bench/report/comparison.h"

namespace tablesalt::bench {

enum class Data { kAsWritten, kCompacted };

// Servers that hold one fleet's history, and have answered each query about it once.
struct Stage {
  Stage(const Fleet& loaded, Data data, const Options& options)
      : Stage(loaded, data, options, fleet_queries(loaded)) {}
  Stage(const Fleet& loaded, Data data, const Options& options, const std::vector<Query>& queries);

  Fleet fleet;
  std::vector<Probe> probes;
  PerSide<std::unique_ptr<Server>> servers;
};

}  // namespace tablesalt::bench
