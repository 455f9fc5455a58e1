#pragma once

#include "server/backend.h"

namespace tablesalt {

void delete_events(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
