#include "server/lobby.h"

#include "server/backend.h"

namespace tablesalt {

std::optional<http::Response> Lobby::screen(http::Exchange& exchange) {
  if (exchange.request.path() == "/healthz") {
    return all_well();
  }
  return http::error_response(
      Error(Code::unavailable, "this node has not yet joined its cluster; its log says why"));
}

}  // namespace tablesalt
