#pragma once

#include "http/message.h"

namespace tablesalt::http {

// How the client learns where a reply's body ends.
enum class Framing { length, chunks, close };

// Appends the status line and the headers. Beast's serializer would cost as much as all the rest of
// a small request.
void append_head(Bytes& out, const Response& response, Framing framing, bool keep_alive);

}  // namespace tablesalt::http
