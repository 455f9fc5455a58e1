#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/report/samples.h"
#include "bench/server/server.h"

namespace tablesalt::bench {

// One whole HTTP request for each line of the batches.
std::vector<std::string> single_requests(const Server& server, std::span<const Batch> batches);

// Sends the requests over 128 keep-alive connections, one at a time on each, and returns each one's
// milliseconds. Throws on a reply that is not a 2xx. The load shares the cores with the server, so
// it is one thread that spends one send and one read on a request.
Samples post_singles(const Server& server, std::span<const std::string> requests);

}  // namespace tablesalt::bench
