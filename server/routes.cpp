#include "server/routes.h"

#include <array>

#include "query/aggregate/aggregate.h"
#include "query/list/devices.h"
#include "query/list/events.h"
#include "server/operating_routes.h"
#include "server/read_route.h"
#include "server/write_route.h"

namespace tablesalt {

std::span<const Route> routes() {
  constexpr bool kNoParameters = false;
  // clang-format off
  static constexpr auto kRoutes = std::to_array<Route>({
      {"POST", "/v1/events",        post_events},
      {"GET",  "/v1/events",        get_rows<plan_events>},
      {"GET",  "/v1/latest",        get_rows<plan_latest>},
      {"GET",  "/v1/aggregate",     get_rows<plan_aggregate>},
      {"GET",  "/v1/devices",       get_rows<plan_devices>},
      {"GET",  "/v1/fields",        get_rows<plan_fields>},
      {"GET",  "/v1/tablets",       get_tablets,   kNoParameters},
      {"POST", "/v1/admin/compact", post_compact,  kNoParameters},
      {"GET",  "/v1/admin/backup",  get_backup,    kNoParameters},
      {"GET",  "/healthz",          get_health,    kNoParameters},
      {"GET",  "/readyz",           get_readiness, kNoParameters},
      {"GET",  "/metrics",          get_metrics,   kNoParameters},
  });
  // clang-format on
  return kRoutes;
}

}  // namespace tablesalt
