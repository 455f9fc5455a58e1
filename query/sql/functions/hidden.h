#pragma once

#include "query/sql/functions/function.h"

namespace tablesalt::sql {

// Gives the result, or the error, of SQLite's own function that the called one hides. There must be
// an argument.
void call_hidden(sqlite3_context* call, Arguments arguments);

}  // namespace tablesalt::sql
