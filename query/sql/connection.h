#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>

#include "base/limits.h"

namespace tablesalt::sql {

// Nothing can stop SQLite inside one call of a function, so this keeps each call short.
constexpr size_t kMaxValueBytes = 256 * KiB;

struct Finalize {
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using Prepared = std::unique_ptr<sqlite3_stmt, Finalize>;

// A connection to an empty database in memory, which has the tables and can do nothing but SELECT.
// Opening one costs more than a small query, so they are borrowed. For one thread at a time.
class Connection {
 public:
  Connection();
  Connection(const Connection&) = delete;
  ~Connection();  // its statements must be finalized

  sqlite3* get() const { return db_.get(); }

  using Handle = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;

 private:
  Handle db_;
};

// A connection with none of that, but for the limit on values.
Connection::Handle open_bare();

// For a call of SQLite that fails only by a fault of ours, or for want of memory.
void require_ok(int status);

// The tables with their columns, for messages.
std::string describe_tables();

}  // namespace tablesalt::sql
