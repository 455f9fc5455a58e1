#include "bench/suite/stage.h"

#include "bench/load/usage.h"
#include "bench/suite/intake.h"
#include "bench/suite/query_times.h"
#include "bench/suite/sides.h"

namespace tablesalt::bench {

Stage::Stage(const Fleet& loaded, Data data, const Options& options,
             const std::vector<Query>& queries)
    : fleet(loaded), probes(make_probes(queries, fleet.history())) {
  for (Side side : sides(options)) {
    Server& server = *(servers[side] = start_server(side, options));
    Tally stored = load_fleet(server, fleet, encoding_for(side));
    if (data == Data::kCompacted) {
      server.compact();
    }
    check_stored(server, fleet, stored);
    QueryTimes(probes).ask_each(server, side);
    wait_until_idle(server.pid());
  }
}

}  // namespace tablesalt::bench
