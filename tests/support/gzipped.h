#pragma once

#include <string>

#include "http/gzip.h"

namespace tablesalt::testing {

// At the fastest level, as a busy sender would.
inline std::string gzip_of(std::string_view text) {
  const http::Response response = http::gzipped({.body = Bytes(text)});
  Bytes packed;
  while (response.rest(packed)) {
  }
  return std::string(packed.view());
}

}  // namespace tablesalt::testing
