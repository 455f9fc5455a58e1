#pragma once

#include "server/backend.h"

// The routes about the server itself. None takes a parameter.
namespace tablesalt {

http::Response all_well();

void get_health(Backend& backend, http::Exchange& exchange);
void get_readiness(Backend& backend, http::Exchange& exchange);
void get_metrics(Backend& backend, http::Exchange& exchange);
void get_tablets(Backend& backend, http::Exchange& exchange);
void post_compact(Backend& backend, http::Exchange& exchange);
void get_backup(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
