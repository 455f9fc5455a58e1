#pragma once

#include <string>

#include "query/sql/database.h"

namespace tablesalt::sql {

// A connection to an empty database in memory, which has the tables and can do nothing but SELECT.
// Opening one costs more than a small query, so they are borrowed. For one thread at a time.
class Connection {
 public:
  Connection();
  Connection(const Connection&) = delete;
  ~Connection();  // its statements must be finalized

  sqlite3* get() const { return db_.get(); }

 private:
  Database db_;
};

// The tables with their columns, for messages.
std::string describe_tables();

}  // namespace tablesalt::sql
