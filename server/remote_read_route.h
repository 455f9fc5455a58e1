#pragma once

#include "server/backend.h"

namespace tablesalt {

// Prometheus's remote read.
void post_remote_read(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
