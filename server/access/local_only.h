#pragma once

#include <optional>

#include "http/message.h"

namespace tablesalt {

// While tokens are off: Error(forbidden), unless the Host and the Origin are local. A web page can
// make a browser send requests to loopback, but not hide where they come from.
std::optional<Error> check_local(const http::Request& request);

}  // namespace tablesalt
