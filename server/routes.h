#pragma once

#include <span>
#include <string_view>

#include "server/backend.h"

namespace tablesalt {

struct Route {
  std::string_view method;
  std::string_view path;  // a final * stands for any text
  void (*handle)(Backend&, http::Exchange&);
  Need need = Need::admin;
  bool takes_parameters = true;

  bool has_path(std::string_view asked) const {
    return path.ends_with('*') ? asked.starts_with(path.substr(0, path.size() - 1)) : asked == path;
  }
};

std::span<const Route> routes();

}  // namespace tablesalt
