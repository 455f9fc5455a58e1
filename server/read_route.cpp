#include "server/read_route.h"

#include "query/sql/sql.h"
#include "server/write_route.h"

namespace tablesalt {
namespace {

// A failure in the first piece can still be the reply's status.
http::Response first_piece(const std::shared_ptr<Query>& query, const Token& caller) {
  http::Response response{.content_type = query->content_type(),
                          .headers = std::string(query->headers())};
  if (query->next(response.body)) {
    response.rest = [query, &caller](Bytes& out) {
      caller.check_alive();
      return query->next(out);
    };
  }
  if (query->next_cursor()) {
    response.headers += fmt::format("Next-Cursor: {}\r\n", *query->next_cursor());
  }
  return response;
}

std::shared_ptr<Query> query_of(Backend& backend, http::Exchange& exchange, Plan plan) {
  return std::make_shared<Query>(std::move(plan), backend.store.snapshot(),
                                 backend.context_for(exchange));
}

}  // namespace

void run_query(Backend& backend, http::Exchange& exchange, const Planner& planner) {
  Parameters parameters = exchange.request.parameters();
  ReadRequest request(parameters, backend.options.query, wall_time());
  // Every read starts here from the caller's devices, and a DeviceSet can only be narrowed.
  const Token& caller = caller_of(exchange);
  request.filter.selection.devices = caller.grant.devices();
  Plan plan = planner(parameters, std::move(request));
  parameters.refuse_others();
  if (plan.is_quick(backend.store.snapshot())) {
    exchange.respond(first_piece(query_of(backend, exchange, std::move(plan)), caller));
    return;
  }
  // The snapshot is taken when its turn comes, so that a queue of queries holds no memtables.
  run_on(backend.readers, exchange, [&backend, &exchange, plan = std::move(plan)] {
    http::Response response = first_piece(query_of(backend, exchange, plan), caller_of(exchange));
    exchange.respond(std::move(response));
  });
}

void read_with(Backend& backend, http::Exchange& exchange, Filter filter,
               const std::function<void(const Reading&)>& look) {
  filter.selection.devices.intersect(caller_of(exchange).grant.devices());
  const auto context = backend.context_for(exchange);
  look(Reading(backend.store.snapshot(), std::move(filter), Part::rows, *context));
}

void post_sql(Backend& backend, http::Exchange& exchange) {
  const Bytes& body = plain_body(backend, exchange, kMaxStatementBytes);
  run_query(backend, exchange, std::bind_front(plan_sql, body.view()));
}

}  // namespace tablesalt
