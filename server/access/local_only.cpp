#include "server/access/local_only.h"

#include "http/server.h"

namespace tablesalt {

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

}  // namespace tablesalt
