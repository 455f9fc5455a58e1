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

inline std::unique_ptr<Server> start_server(Side side, const Options& options,
                                            Peer::Repeats repeats = Peer::Repeats::kKept) {
  if (side == kSubject) {
    return std::make_unique<Tablesalt>(options);
  }
  return std::make_unique<Peer>(options, repeats);
}

}  // namespace tablesalt::bench
