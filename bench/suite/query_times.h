#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/load/probe.h"
#include "bench/report/comparison.h"

namespace tablesalt::bench {

// A table of queries: for each side the median of its rounds' medians, and the 99th percentile of
// all its replies.
class QueryTimes {
 public:
  explicit QueryTimes(std::span<Probe> probes) : probes_(probes), rows_(probes.size()) {}

  // Each is one round for one side. The first asks every query over and over, the second once.
  void repeat_each(const Server& server, Side side);
  void ask_each(const Server& server, Side side);

  const Samples& medians(size_t probe, Side side) const { return rows_[probe][side].medians; }

  void print(const std::string& subject = "tablesalt",
             const std::string& baseline = "VictoriaMetrics") const;

 private:
  struct Times {
    Samples medians;
    Samples all;

    void add_round(const Samples& reply_ms);
    std::string p99() const { return all.empty() ? "" : figure(all.p99()); }
  };

  std::span<Probe> probes_;
  std::vector<PerSide<Times>> rows_;
};

}  // namespace tablesalt::bench
