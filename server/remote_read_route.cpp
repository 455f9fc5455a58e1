#include "server/remote_read_route.h"

#include "query/prometheus/remote_read.h"
#include "server/read_route.h"

namespace tablesalt {

void post_remote_read(Backend& backend, http::Exchange& exchange) {
  exchange.request.accepts_gzip = false;  // the protocol fixes each reply's encoding
  // Planning compiles regexes, which can take too long for a network thread.
  run_on(backend.readers, exchange, [&] {
    run_query(backend, exchange, [&](Parameters& /*given*/, ReadRequest request) {
      return plan_remote_read(exchange.request.body.view(), std::move(request));
    });
  });
}

}  // namespace tablesalt
