#pragma once

#include <span>
#include <stop_token>

#include "bench/report/samples.h"
#include "bench/server/server.h"
#include "bench/workload/workload.h"

// Both loads check every reply, and send a batch again after a 503.
namespace tablesalt::bench {

// Posts the batches in order over four connections, as fast as they are answered. Returns each
// one's milliseconds.
Samples post_batches(const Server& server, std::span<const Batch> batches);

// Posts the batches over one connection at a set pace, until asked to stop. Returns how many went.
size_t post_paced(const Server& server, std::span<const Batch> batches, double events_per_second,
                  const std::stop_token& stop);

}  // namespace tablesalt::bench
