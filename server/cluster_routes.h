#pragma once

#include "server/backend.h"

// What the nodes of a cluster ask of one another.
namespace tablesalt {

void post_cluster_call(Backend& backend, http::Exchange& exchange);
void get_cluster_backup(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
