#pragma once

#include <sqlite3.h>

namespace tablesalt::sql {

// Nothing can stop SQLite inside a function, or between two calls in one row. This puts a check
// before each function whose work can be far more than the length of its arguments: it refuses a
// call that would be long, and ends a statement that is past its deadline.
void guard_functions(sqlite3* db);

}  // namespace tablesalt::sql
