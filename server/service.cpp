#include "server/service.h"

#include "cluster/cluster.h"
#include "server/access/local_only.h"
#include "server/request_body.h"
#include "server/routes.h"
#include "server/routes/handlers.h"

namespace tablesalt {
namespace {

const Route& route_of(const http::Exchange& exchange) { return routes()[exchange.route - 1]; }

// A write depends on nothing but its token. The metrics are needed most during an outage.
bool must_catch_up(const Route& route, Cluster& cluster) {
  if (route.need == Need::nothing || route.need == Need::node || route.path == "/metrics") {
    return false;
  }
  return route.need != Need::write || cluster.freshness().doubt();
}

}  // namespace

Service::Service(ServiceOptions options, Membership* membership)
    : backend_(std::move(options), route_names(), membership) {
  server_.emplace(
      backend_.options.http,
      http::ServerParts{*this, backend_.readers, backend_.write_memory, backend_.read_memory});
}

Service::~Service() {
  backend_.waiters.stop();
  server_.reset();
}

void Service::note_unread(const http::Exchange& exchange, const Error& cause) {
  if (exchange.request.method == "POST" && exchange.request.path().starts_with("/v1/events")) {
    note_refused_body(cause, backend_, exchange);
  }
}

std::optional<http::Response> Service::screen(http::Exchange& exchange) {
  const http::Request& request = exchange.request;
  if (const auto error = backend_.keyring.is_on() ? std::nullopt : check_local(request)) {
    return http::error_response(*error);
  }
  exchange.route = route_number(request);
  if (exchange.route == 0) {
    return no_route(request);
  }
  const Route& route = route_of(exchange);
  exchange.caller.reset();
  if (request.snappy && route.handle != post_remote_read) {
    const Error error(Code::unsupported_encoding,
                      "the Content-Encoding snappy is only for remote read; use gzip or none");
    note_unread(exchange, error);
    return http::error_response(error);
  }
  return route.need == Need::nothing ? std::nullopt : admit(exchange, route.need);
}

// Notes who the caller is, or returns the refusal.
std::optional<http::Response> Service::admit(http::Exchange& exchange, Need need) {
  const auto caller = backend_.keyring.authenticate(exchange.request.authorization);
  if (!caller && backend_.cluster && backend_.cluster->freshness().doubt()) {
    return http::error_response(
        Error(Code::unavailable, "this node may not know the token yet; try again"));
  }
  if (const auto error = caller ? (*caller)->grant.refusal(need) : caller.error()) {
    note_unread(exchange, *error);
    return http::error_response(*error);
  }
  exchange.caller = *caller;
  return std::nullopt;
}

void Service::handle(http::Exchange& exchange) {
  if (!backend_.cluster || !must_catch_up(route_of(exchange), *backend_.cluster)) {
    dispatch(exchange);
    return;
  }
  backend_.cluster->freshness().catch_up([this, &exchange](const Error* error) {
    if (error != nullptr) {
      exchange.respond(http::error_response(*error));
    } else {
      run_on(backend_.readers, exchange, [this, &exchange] { dispatch(exchange); });
    }
  });
}

void Service::dispatch(http::Exchange& exchange) {
  const Route& route = route_of(exchange);
  if (route.need != Need::nothing) {
    caller_of(exchange).check_alive();
  }
  if (!route.takes_parameters) {
    exchange.request.parameters().refuse_others();
  }
  route.handle(backend_, exchange);
}

void Service::note_reply(const http::Exchange& exchange, int status) {
  backend_.metrics.count_reply(exchange.route, status, Clock::now() - exchange.arrival);
}

}  // namespace tablesalt
