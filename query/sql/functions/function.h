#pragma once

#include <sqlite3.h>

#include <span>

#include "query/sql/database.h"
#include "query/sql/execution.h"

namespace tablesalt::sql {

using Arguments = std::span<sqlite3_value*>;

// Gives its result to `call`, or nothing for NULL. What it throws fails the statement.
using Function = void(sqlite3_context* call, Arguments arguments);

// Adds a function of `count` arguments, or of any number for -1. It hides SQLite's own of that name
// and count. `name` must be a literal.
template <Function kFunction>
void add_function(sqlite3* db, const char* name, int count) {
  const auto run = [](sqlite3_context* call, int given, sqlite3_value** values) {
    if (!Execution::current().attempt([&] { kFunction(call, Arguments(values, given)); })) {
      sqlite3_result_error_code(call, SQLITE_ERROR);
    }
  };
  require_ok(sqlite3_create_function(db, name, count,
                                     SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_SUBTYPE,
                                     const_cast<char*>(name), run, nullptr, nullptr));
}

// Of the function that is called.
inline std::string_view name_called(sqlite3_context* call) {
  return static_cast<const char*>(sqlite3_user_data(call));
}

}  // namespace tablesalt::sql
