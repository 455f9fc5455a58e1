#pragma once

#include "query/query.h"
#include "server/backend.h"

namespace tablesalt {

// Answers any route that reads rows.
void run_query(Backend& backend, http::Exchange& exchange, const Planner& planner);

// For a route that reads in order to do something else: calls `look` on this thread, which must be
// a pool's, with a reading of what the caller may see of the filter.
void read_with(Backend& backend, http::Exchange& exchange, Filter filter,
               const std::function<void(const Reading&)>& look);

template <auto kPlanner>
void get_rows(Backend& backend, http::Exchange& exchange) {
  run_query(backend, exchange, kPlanner);
}

void post_sql(Backend& backend, http::Exchange& exchange);

}  // namespace tablesalt
