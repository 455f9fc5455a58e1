#include "server/run_query.h"

namespace tablesalt {
namespace {

// A failure in the first piece can still be the reply's status.
http::Response first_piece(const std::shared_ptr<Query>& query, const Token& caller) {
  http::Response response{.content_type = query->content_type(),
                          .headers = std::string(query->headers())};
  if (query->next(response.body)) {
    response.rest = stream_for(caller, query);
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

ReadRequest read_request_of(const Backend& backend, const http::Exchange& exchange,
                            Parameters& given) {
  ReadRequest request(given, backend.options.query, wall_time());
  request.filter.selection.devices = caller_of(exchange).grant.devices();
  return request;
}

void run_query(Backend& backend, http::Exchange& exchange, const Planner& planner) {
  Parameters parameters = exchange.request.parameters();
  Plan plan = planner(parameters, read_request_of(backend, exchange, parameters));
  parameters.refuse_others();
  if (plan.is_quick(backend.store.snapshot())) {
    exchange.respond(
        first_piece(query_of(backend, exchange, std::move(plan)), caller_of(exchange)));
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

void read_labels(Backend& backend, http::Exchange& exchange, std::vector<std::string> devices,
                 const std::function<void(LabelReader&)>& look) {
  Filter filter;
  filter.selection.devices.narrow_to(std::move(devices));
  read_with(backend, exchange, std::move(filter), [&](const Reading& reading) {
    LabelReader reader(reading);
    look(reader);
  });
}

}  // namespace tablesalt
