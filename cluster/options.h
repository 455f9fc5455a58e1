#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/limits.h"
#include "store/shard.h"

namespace tablesalt {

struct ClusterOptions {
  std::vector<std::string> nats;  // URLs; without any, the server stands alone
  std::string name = "tablesalt";
  std::string node;
  Shard shard;
  std::string advertise;  // the URL at which other nodes reach this one
  std::string ca_file;    // signs the certificates of NATS and of other nodes
  size_t stream_copies = 3;
  uint64_t stream_bytes = 4 * KiB * MiB;
  std::chrono::milliseconds replica_timeout = std::chrono::minutes(10);

  bool is_on() const { return !nats.empty(); }
};

// NATS takes 4 to 9 seconds to elect a leader. A request waits that out before it gets a 503.
constexpr std::chrono::seconds kClusterPatience(10);

// Between two tries at something that failed.
constexpr std::chrono::milliseconds kRetryPause(100);

}  // namespace tablesalt
