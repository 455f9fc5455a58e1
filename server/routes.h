#pragma once

#include <span>
#include <string_view>

#include "server/backend.h"

namespace tablesalt {

struct Route {
  std::string_view method;
  std::string_view path;
  void (*handle)(Backend&, http::Exchange&);
  bool takes_parameters = true;
};

std::span<const Route> routes();

}  // namespace tablesalt
