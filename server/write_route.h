#pragma once

#include "server/backend.h"

namespace tablesalt {

// POST /v1/events.
void post_events(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
