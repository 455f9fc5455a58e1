#include "server/service.h"

#include <fmt/format.h>

#include "cluster/cluster.h"
#include "server/remote_read_route.h"
#include "server/routes.h"
#include "server/write_route.h"

namespace tablesalt {
namespace {

// An exchange's route counts from 1; 0 is a request that has none.
std::vector<std::string> route_names() {
  std::vector<std::string> names{"other"};
  for (const Route& route : routes()) {
    names.push_back(fmt::format("{} {}", route.method, route.path));
  }
  return names;
}

// A web page can make a browser send requests to loopback, but not hide where they come from.
std::optional<Error> check_local(const http::Request& request) {
  if (!request.host.empty() && !http::is_loopback(request.host)) {
    return Error(Code::forbidden, "the Host {} is not local; use localhost or 127.0.0.1",
                 excerpt(request.host));
  }
  if (const auto& origin = request.origin) {
    const size_t scheme_end = origin->find("://");
    if (scheme_end == std::string::npos || !http::is_loopback(origin->substr(scheme_end + 3))) {
      return Error(Code::forbidden, "the Origin {} is not local", excerpt(*origin));
    }
  }
  return std::nullopt;
}

// A write depends on nothing but its token. The metrics are needed most during an outage.
bool must_catch_up(const Route& route, Cluster& cluster) {
  if (route.need == Need::nothing || route.need == Need::node || route.path == "/metrics") {
    return false;
  }
  return route.need != Need::write || cluster.freshness().doubt();
}

http::Response no_route(const http::Request& request) {
  std::vector<std::string_view> methods;
  for (const Route& route : routes()) {
    if (route.has_path(request.path())) {
      methods.push_back(route.method);
    }
  }
  if (methods.empty()) {
    const auto names = route_names();
    return http::error_response(Error(Code::not_found, "there is no route {}; there are {}",
                                      excerpt(request.path()),
                                      fmt::join(names.begin() + 1, names.end(), ", ")));
  }
  http::Response response =
      http::error_response(Error(Code::method_not_allowed, "{} takes {}", excerpt(request.path()),
                                 fmt::join(methods, " and ")));
  response.headers = fmt::format("Allow: {}\r\n", fmt::join(methods, ", "));
  return response;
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
  const auto route = std::ranges::find_if(routes(), [&, path = request.path()](const Route& known) {
    return known.has_path(path) && known.method == request.method;
  });
  if (route == routes().end()) {
    return no_route(request);
  }
  exchange.route = route - routes().begin() + 1;
  exchange.caller.reset();
  if (request.snappy && route->handle != post_remote_read) {
    const Error error(Code::unsupported_encoding,
                      "the Content-Encoding snappy is only for remote read; use gzip or none");
    note_unread(exchange, error);
    return http::error_response(error);
  }
  if (route->need == Need::nothing) {
    return std::nullopt;
  }
  const auto caller = backend_.keyring.authenticate(request.authorization);
  if (!caller && backend_.cluster && backend_.cluster->freshness().doubt()) {
    return http::error_response(
        Error(Code::unavailable, "this node may not know the token yet; try again"));
  }
  if (const auto error = caller ? (*caller)->grant.refusal(route->need) : caller.error()) {
    note_unread(exchange, *error);
    return http::error_response(*error);
  }
  exchange.caller = *caller;
  return std::nullopt;
}

void Service::handle(http::Exchange& exchange) {
  if (!backend_.cluster || !must_catch_up(routes()[exchange.route - 1], *backend_.cluster)) {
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
  const Route& route = routes()[exchange.route - 1];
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
