#include "server/routes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "query/aggregate/aggregate.h"
#include "query/list/devices.h"
#include "query/list/events.h"
#include "query/list/fields.h"
#include "query/list/latest.h"
#include "query/prometheus/device_metrics.h"
#include "server/routes/handlers.h"
#include "server/run_query.h"

namespace tablesalt {
namespace {

template <auto kPlanner>
void get_rows(Backend& backend, http::Exchange& exchange) {
  run_query(backend, exchange, kPlanner);
}

constexpr bool kNoParameters = false;

// clang-format off
constexpr auto kRoutes = std::to_array<Route>({
    {"POST",   "/v1/events",         post_events,                   Need::write},
    {"POST",   "/v1/events/*",       post_preset,                   Need::write},
    {"GET",    "/v1/events",         get_rows<plan_events>,         Need::read},
    {"DELETE", "/v1/events",         delete_events,                 Need::admin},
    {"GET",    "/v1/latest",         get_rows<plan_latest>,         Need::read},
    {"GET",    "/v1/aggregate",      get_rows<plan_aggregate>,      Need::read},
    {"GET",    "/v1/devices",        get_rows<plan_devices>,        Need::read},
    {"GET",    "/v1/fields",         get_rows<plan_fields>,         Need::read},
    {"GET",    "/v1/labels",         get_labels,                    Need::read},
    {"PUT",    "/v1/labels",         put_labels,                    Need::admin},
    {"POST",   "/v1/labels",         post_labels,                   Need::admin,    kNoParameters},
    {"POST",   "/v1/sql",            post_sql,                      Need::read},
    {"GET",    "/v1/changes",        get_changes,                   Need::read},
    {"GET",    "/v1/rejects",        get_rejects,                   Need::read_all, kNoParameters},
    {"GET",    "/v1/tablets",        get_tablets,                   Need::read_all, kNoParameters},
    {"POST",   "/v1/tokens",         post_token,                    Need::admin,    kNoParameters},
    {"GET",    "/v1/tokens",         get_tokens,                    Need::admin,    kNoParameters},
    {"DELETE", "/v1/tokens/*",       delete_token,                  Need::admin,    kNoParameters},
    {"POST",   "/v1/admin/compact",  post_compact,                  Need::admin,    kNoParameters},
    {"GET",    "/v1/admin/backup",   get_backup,                    Need::admin,    kNoParameters},
    {"POST",   "/v1/cluster/call",   post_cluster_call,             Need::node},
    {"GET",    "/v1/cluster/backup", get_cluster_backup,            Need::admin},
    {"GET",    "/healthz",           get_health,                    Need::nothing,  kNoParameters},
    {"GET",    "/readyz",            get_readiness,                 Need::nothing,  kNoParameters},
    {"GET",    "/metrics",           get_metrics,                   Need::read_all, kNoParameters},
    {"GET",    "/metrics/devices",   get_rows<plan_device_metrics>, Need::read},
    {"POST",   "/api/v1/read",       post_remote_read,              Need::read,     kNoParameters},
    {"GET",    "/openapi.json",      get_file,                      Need::nothing,  kNoParameters},
    {"GET",    "/",                  get_file,                      Need::nothing},
    {"GET",    "/console/*",         get_file,                      Need::nothing,  kNoParameters},
});
// clang-format on

}  // namespace

std::span<const Route> routes() { return kRoutes; }

size_t route_number(const http::Request& request) {
  const auto* found = std::ranges::find_if(kRoutes, [&, path = request.path()](const Route& route) {
    return route.has_path(path) && route.method == request.method;
  });
  return found == kRoutes.end() ? 0 : found - kRoutes.begin() + 1;
}

std::vector<std::string> route_names() {
  std::vector<std::string> names{"other"};
  for (const Route& route : routes()) {
    names.push_back(fmt::format("{} {}", route.method, route.path));
  }
  return names;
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

}  // namespace tablesalt
