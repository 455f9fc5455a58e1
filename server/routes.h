#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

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

// A route's number is its place in the table, from 1. A request that has none gets 0.
size_t route_number(const http::Request& request);

// By number.
std::vector<std::string> route_names();

// The 404 or 405 for a request that has no route.
http::Response no_route(const http::Request& request);

}  // namespace tablesalt
