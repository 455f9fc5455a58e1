#pragma once

#include <memory>
#include <vector>

#include "bench/options.h"
#include "bench/report/comparison.h"
#include "bench/server/peer.h"
#include "bench/server/tablesalt.h"

// tablesalt as the subject of a comparison, and the peer as its baseline.
namespace tablesalt::bench {

inline std::vector<Side> sides(const Options& options) {
  return options.with_peer ? std::vector{kSubject, kBaseline} : std::vector{kSubject};
}

inline Encoding encoding_for(Side side) {
  return side == kSubject ? Encoding::kJson : Encoding::kLineProtocol;
}

inline PerSide<Workload> build_workloads(const Fleet& fleet, const Options& options,
                                         Time from = kEpoch) {
  PerSide<Workload> workloads;
  for (Side side : sides(options)) {
    workloads[side] = build_workload(fleet.history(), encoding_for(side), from);
  }
  return workloads;
}

inline std::unique_ptr<Server> start_server(Side side, const Options& options,
                                            Peer::Repeats repeats = Peer::Repeats::kKept,
                                            bool tls = false) {
  if (side == kSubject) {
    return std::make_unique<Tablesalt>(options, Access{.tls = tls});
  }
  return std::make_unique<Peer>(options, repeats, tls);
}

}  // namespace tablesalt::bench
