#pragma once

#include "server/backend.h"

namespace tablesalt {

// POST /v1/events.
void post_events(Backend& backend, http::Exchange& exchange);

// POST /v1/events/PRESET. Other systems add paths and parameters of their own, which are ignored.
void post_preset(Backend& backend, http::Exchange& exchange);

// GET /v1/rejects.
void get_rejects(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
