#pragma once

#include <string_view>
#include <vector>

#include "query/prometheus/selector.h"

namespace tablesalt {

// A prometheus.ReadRequest.
struct RemoteRequest {
  std::vector<Selector> queries;
  bool wants_chunks = false;  // STREAMED_XOR_CHUNKS rather than SAMPLES

  // From a snappy block. Throws Error(bad_request) or Error(too_large).
  static RemoteRequest decode(std::string_view body);

  // Whether that takes so little work that it is not worth another thread. Throws likewise.
  static bool is_quick_to_decode(std::string_view body);
};

}  // namespace tablesalt
