#pragma once

#include "server/backend.h"

namespace tablesalt {

// A body up to this size is parsed sooner than another thread could be woken for it.
constexpr size_t kInlineBytes = 16 * KiB;

// Gunzips the request's body if it was sent so, up to max_body or a lower limit. Call it once.
Bytes& plain_body(const Backend& backend, http::Exchange& exchange, size_t limit = SIZE_MAX);

// While mutations of so many bytes wait for the log they take the body's place in the budget. They
// can be far larger. The body may be gone afterwards.
void trade_body_for(size_t bytes, Backend& backend, http::Exchange& exchange);

// For a body of events that is refused whole. The server's own failures are no rejects.
void note_refused_body(const Error& cause, Backend& backend, const http::Exchange& exchange);

}  // namespace tablesalt
