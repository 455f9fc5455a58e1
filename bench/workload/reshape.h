#pragma once

#include <vector>

#include "bench/workload/workload.h"

// Other ways to send the same events. Each takes batches of lines in time order.
namespace tablesalt::bench {

void wrap_in_arrays(std::vector<Batch>& batches);
void gzip_bodies(std::vector<Batch>& batches);
void send_singly(std::vector<Batch>& batches);
void send_twice(std::vector<Batch>& batches);
void order_by_device(std::vector<Batch>& batches);
void order_newest_first(std::vector<Batch>& batches);
void order_at_random(std::vector<Batch>& batches);

}  // namespace tablesalt::bench
