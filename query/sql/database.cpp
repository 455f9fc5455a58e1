#include "query/sql/database.h"

#include "base/error.h"
#include "query/sql/heap.h"
#include "query/sql/temp_files.h"

namespace tablesalt::sql {

Database open_database() {
  require_ok(heap_is_metered() ? SQLITE_OK : SQLITE_MISUSE);
  sqlite3* db = nullptr;
  const int status = sqlite3_open_v2(":memory:", &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                     temp_files_in_memory());
  Database handle(db);
  require_ok(status);
  sqlite3_limit(db, SQLITE_LIMIT_LENGTH, kMaxValueBytes);
  return handle;
}

void require_ok(int status) {
  if (status != SQLITE_OK) {
    throw Error(Code::internal, "SQLite could not be set up: {}", sqlite3_errstr(status));
  }
}

}  // namespace tablesalt::sql
