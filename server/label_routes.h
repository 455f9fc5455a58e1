#pragma once

#include "server/backend.h"

namespace tablesalt {

void get_labels(Backend& backend, http::Exchange& exchange);
void put_labels(Backend& backend, http::Exchange& exchange);
void post_labels(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
