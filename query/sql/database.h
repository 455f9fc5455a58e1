#pragma once

#include <sqlite3.h>

#include <memory>

#include "base/limits.h"

// SQLite's handles, as owned values.
namespace tablesalt::sql {

// Nothing can stop SQLite inside one call of a function, so this keeps each call short.
constexpr size_t kMaxValueBytes = 256 * KiB;

struct Release {
  void operator()(char* bytes) const { sqlite3_free(bytes); }
  void operator()(sqlite3* db) const { sqlite3_close(db); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  void operator()(sqlite3_value* value) const { sqlite3_value_free(value); }
};
using Database = std::unique_ptr<sqlite3, Release>;
using Prepared = std::unique_ptr<sqlite3_stmt, Release>;

// An empty one that reaches no disk, with the limit on values. For one thread at a time.
Database open_database();

// For a call of SQLite that fails only by a fault of ours, or for want of memory.
void require_ok(int status);

}  // namespace tablesalt::sql
