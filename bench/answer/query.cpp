#include "bench/answer/query.h"

namespace tablesalt::bench {

using namespace std::chrono_literals;
using enum Query::Kind;

Query small_query(const Fleet& fleet) {
  return {.name = "one device, max by 5 min",
          .kind = kMax,
          .device = fleet.device(127 % fleet.devices),
          .field = "temp",
          .every = 5min,
          .to = fleet.end()};
}

std::vector<Query> fleet_queries(const Fleet& fleet) {
  Query small = small_query(fleet);
  std::string site = small.device.substr(0, small.device.find('/') + 1);
  Time end = fleet.end();
  return {
      {.name = "one device, raw", .device = small.device, .to = end},
      small,
      {.name = "prefix of 100 devices, raw", .prefix = site, .to = end},
      {.name = "hourly mean, one field", .kind = kMean, .field = "temp", .every = 1h, .to = end},
      {.name = "hourly mean, all fields", .kind = kMean, .every = 1h, .to = end},
      {.name = "latest of every device", .kind = kLatest, .to = end},
  };
}

std::vector<Query> past_queries(const Fleet& fleet) {
  std::vector<Query> queries = fleet_queries(fleet);
  for (Query& query : queries) {
    query.bounded = true;
  }
  return queries;
}

}  // namespace tablesalt::bench
