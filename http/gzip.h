#pragma once

#include <string_view>

#include "base/bytes.h"
#include "base/limits.h"
#include "http/message.h"

namespace tablesalt::http {

// Throws Error(too_large) as soon as the result passes `limit`, or Error(bad_request).
Bytes gunzip(std::string_view packed, size_t limit);

// What the stream of a compressed reply holds for zlib; see zconf.h.
constexpr size_t kCompressorBytes = 262 * KiB;

// The same reply, compressed. All the work is left to its stream.
Response gzipped(Response response);

}  // namespace tablesalt::http
