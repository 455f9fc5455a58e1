#pragma once

#include <sqlite3.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "query/sql/execution.h"
#include "query/sql/tables/bounds.h"

namespace tablesalt::sql {

// A place among a table's rows. It has none until it is started.
class TableCursor : public sqlite3_vtab_cursor {
 public:
  explicit TableCursor(Execution& execution) : sqlite3_vtab_cursor{}, execution_(execution) {
    execution_.add(*this);
  }
  TableCursor(const TableCursor&) = delete;
  virtual ~TableCursor() { execution_.remove(*this); }

  // Each moves to a row and returns true, or finds the end. A join starts a cursor many times.
  virtual bool start(const Bounds& bounds) = 0;
  virtual bool next() = 0;

  // Gives one column of the row. Giving nothing is NULL.
  virtual void give(sqlite3_context* result, int column) = 0;

  // See Scan::rest.
  virtual void rest() = 0;

  bool at_end = true;

 protected:
  Execution& execution_;
};

struct TableColumn {
  std::string_view name;
  std::string_view type;
  Role role = Role::none;
};

// A virtual table.
struct Table {
  const char* name;
  std::span<const TableColumn> columns;
  std::span<const Role> order;  // in which its rows come; together these tell any two apart
  double rows_a_device;         // a guess, for the order of joins
  Part part;                    // of the store that it reads
  std::unique_ptr<TableCursor> (*open)(Execution&);
};

template <typename Cursor>
std::unique_ptr<TableCursor> open_cursor(Execution& execution) {
  return std::make_unique<Cursor>(execution);
}

extern const Table kReadingsTable;
extern const Table kAggregatesTable;
extern const Table kDevicesTable;
extern const Table kLabelsTable;

void add_table(sqlite3* db, const Table& table);

}  // namespace tablesalt::sql
