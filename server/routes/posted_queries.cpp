#include "query/prometheus/remote_read.h"
#include "query/prometheus/remote_request.h"
#include "query/sql/sql.h"
#include "server/request_body.h"
#include "server/routes/handlers.h"
#include "server/run_query.h"

namespace tablesalt {

void post_sql(Backend& backend, http::Exchange& exchange) {
  const Bytes& body = plain_body(backend, exchange, kMaxStatementBytes);
  run_query(backend, exchange, std::bind_front(plan_sql, body.view()));
}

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
