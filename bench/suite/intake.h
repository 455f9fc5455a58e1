#pragma once

#include <span>
#include <string>

#include "bench/options.h"
#include "bench/report/comparison.h"
#include "bench/server/server.h"
#include "bench/workload/fleet.h"
#include "bench/workload/workload.h"

// Timing a load of writes, and checking what it left.
namespace tablesalt::bench {

struct Intake {
  double events_per_second;
  double cpu_ns_per_event;
  double p99_reply_ms;
  double peak_mb;
};

// These post the writes. The clock runs until all of them can be queried.
Intake measure_intake(Server& server, std::span<const Batch> batches);
Intake measure_singles(Server& server, std::span<const std::string> requests);

void record(const Intake& intake, Side side, Comparison& table);

// Counts all that the server holds, and compares some devices with the generator, value for value.
void check_stored(const Server& server, const Fleet& fleet, Tally stored);

// The same, where it should hold something else than the fleet sent.
void check_stored(const Server& server, const Fleet& fleet, Tally stored, const History& expected);

// Posts the fleet's history, and returns once it can be queried.
Tally load_fleet(Server& server, const Fleet& fleet, Encoding encoding = Encoding::kJson);

// Compacts and stops the server, and returns the size of its data.
double settled_disk_bytes(Server& server);

// The usual fleet, with its history shortened or lengthened by the option `scale`.
inline Fleet scaled_fleet(const Options& options, size_t ticks = Fleet().ticks) {
  return {.ticks = options.scaled(ticks)};
}

}  // namespace tablesalt::bench
