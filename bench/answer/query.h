#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "bench/workload/event.h"
#include "bench/workload/fleet.h"

namespace tablesalt::bench {

// A question, in no server's language. An empty `device`, `prefix` or `field` means all.
struct Query {
  enum class Kind { kRaw, kMax, kMean, kLatest };

  std::string name;
  Kind kind = Kind::kRaw;
  std::string device;
  std::string prefix;
  std::string field;
  std::chrono::seconds every{};  // The buckets of kMax and kMean, which span the chosen devices.
  Time from = kEpoch;
  Time to;
  bool bounded = false;  // If not, all data lies between `from` and `to`, and they go unsaid.

  bool covers(Time time) const { return from <= time && time < to; }
  bool covers(std::string_view id) const {
    return (device.empty() || id == device) && id.starts_with(prefix);
  }
};

// The six queries of a dashboard, over the fleet's whole history.
std::vector<Query> fleet_queries(const Fleet& fleet);

// The same, but ending where that history does, so that later events do not change their answers.
// Those must begin at `after_past_queries`: the peer's last bucket reaches to the full hour.
std::vector<Query> past_queries(const Fleet& fleet);
inline Time after_past_queries(const Fleet& fleet) {
  return std::chrono::ceil<std::chrono::hours>(fleet.end());
}

// The cheapest of them, to which any delay adds the most.
Query small_query(const Fleet& fleet);

}  // namespace tablesalt::bench
