#pragma once

#include <sqlite3.h>

namespace tablesalt::sql {

// SQLite's printf counts out the whole of a `%.2000000000c`, long past the limit on strings, and
// nothing can stop it. This puts a check before printf and format. Returns SQLite's status.
int guard_printf(sqlite3* db);

}  // namespace tablesalt::sql
