#include "server/remote_read_route.h"

#include "query/prometheus/remote_read.h"
#include "query/prometheus/remote_request.h"
#include "server/read_route.h"

namespace tablesalt {

void post_remote_read(Backend& backend, http::Exchange& exchange) {
  exchange.request.accepts_gzip = false;  // the protocol fixes each reply's encoding
  const auto answer = [&] {
    run_query(backend, exchange, [&](Parameters& /*given*/, ReadRequest request) {
      return plan_remote_read(exchange.request.body.view(), std::move(request));
    });
  };
  if (RemoteRequest::is_quick_to_decode(exchange.request.body.view())) {
    answer();
  } else {
    run_on(backend.readers, exchange, answer);
  }
}

}  // namespace tablesalt
