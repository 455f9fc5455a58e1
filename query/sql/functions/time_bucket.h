#pragma once

#include <sqlite3.h>

namespace tablesalt::sql {

// Adds time_bucket(size, time[, zone]).
void add_time_bucket(sqlite3* db);

}  // namespace tablesalt::sql
