#pragma once

#include "query/query.h"
#include "server/backend.h"

namespace tablesalt {

// Answers any route that reads rows.
void run_query(Backend& backend, http::Exchange& exchange, const Planner& planner);

template <auto kPlanner>
void get_rows(Backend& backend, http::Exchange& exchange) {
  run_query(backend, exchange, kPlanner);
}

}  // namespace tablesalt
