#pragma once

#include <string_view>

#include "base/bytes.h"
#include "http/message.h"

namespace tablesalt::http {

// Throws Error(too_large) as soon as the result passes `limit`, or Error(bad_request).
Bytes gunzip(std::string_view packed, size_t limit);

// The same reply, compressed. All the work is left to its stream.
Response gzipped(Response response);

}  // namespace tablesalt::http
