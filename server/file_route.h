#pragma once

#include "server/backend.h"

namespace tablesalt {

// GET of a file that is embedded in the program.
void get_file(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
