#pragma once

#include "query/sql/tables/table.h"

// Which of a statement's conditions and orders a table's scan takes over from SQLite.
namespace tablesalt::sql {

// Answers xBestIndex. The terms that it takes go in idxStr, two letters for each, and the columns
// used in idxNum. Returns false if the table's arguments are not at hand in this order of joins.
bool push_down(const Table& table, sqlite3_index_info& info, Execution& execution);

// What those terms ask for, given their right-hand sides.
Bounds bounds_of(const char* terms, std::span<sqlite3_value*> values, const Execution& execution);

}  // namespace tablesalt::sql
