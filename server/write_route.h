#pragma once

#include "server/backend.h"

namespace tablesalt {

// POST /v1/events.
void post_events(Backend& backend, http::Exchange& exchange);

// POST /v1/events/PRESET. Other systems add paths and parameters of their own, which are ignored.
void post_preset(Backend& backend, http::Exchange& exchange);

// GET /v1/rejects.
void get_rejects(Backend& backend, http::Exchange& exchange);

// For a body that is refused whole. The server's own failures are no rejects.
void note_refused_body(const Error& cause, Backend& backend, const http::Exchange& exchange);

// Gunzips the request's body if it was sent so, up to max_body or a lower limit. Call it once.
Bytes& plain_body(const Backend& backend, http::Exchange& exchange, size_t limit = SIZE_MAX);

// While mutations of so many bytes wait for the log they take the body's place in the budget. They
// can be far larger. The body may be gone afterwards.
void trade_body_for(size_t bytes, Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
