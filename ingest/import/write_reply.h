#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tablesalt {

// What the server says to a POST /v1/events.
struct WriteReply {
  struct Refused {
    size_t index = 0;
    std::string cause;
  };

  // A body that is not the server's, such as a proxy's page, gives only an excerpt as its `error`.
  static WriteReply parse(std::string_view body);

  bool has_counts = false;
  size_t accepted = 0;
  size_t rejected = 0;
  std::vector<Refused> refused;  // the first of the rejected
  std::string error;
};

}  // namespace tablesalt
