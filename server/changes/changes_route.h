#pragma once

#include <string>

#include "server/backend.h"

namespace tablesalt {

void get_changes(Backend& backend, http::Exchange& exchange);

// The cursor of the first change that the catalog's runs do not hold.
std::string cursor_after(Backend& backend, const Catalog& catalog);

}  // namespace tablesalt
