#include "query/sql/tables/table.h"

#include <fmt/format.h>

#include "query/sql/database.h"
#include "query/sql/tables/pushdown.h"

namespace tablesalt::sql {
namespace {

struct ConnectedTable : sqlite3_vtab {
  const Table& table;
};

const Table& table_of(sqlite3_vtab* connected) {
  return static_cast<ConnectedTable*>(connected)->table;
}

TableCursor& cursor_of(sqlite3_vtab_cursor* cursor) { return *static_cast<TableCursor*>(cursor); }

template <typename Work>
int status_of(Work&& work) {
  return Execution::current().attempt(work) ? SQLITE_OK : SQLITE_ERROR;
}

// SQLite needs the key to drop the repeats when it scans once for each side of an OR.
std::string declaration_of(const Table& table) {
  std::string columns;
  std::vector<std::string_view> key;
  for (const TableColumn& column : table.columns) {
    columns += fmt::format("{} {}, ", column.name, column.type);
    if (is_argument(column.role)) {
      key.push_back(column.name);
    }
  }
  for (const Role role : table.order) {
    key.push_back(std::ranges::find(table.columns, role, &TableColumn::role)->name);
  }
  return fmt::format("CREATE TABLE x({}PRIMARY KEY({})) WITHOUT ROWID", columns,
                     fmt::join(key, ", "));
}

int connect(sqlite3* db, void* given, int, const char* const*, sqlite3_vtab** connected, char**) {
  const Table& table = *static_cast<const Table*>(given);
  try {
    const int status = sqlite3_declare_vtab(db, declaration_of(table).c_str());
    *connected = status == SQLITE_OK ? new ConnectedTable{{}, table} : nullptr;
    return status;
  } catch (const std::bad_alloc&) {
    return SQLITE_NOMEM;
  }
}

int disconnect(sqlite3_vtab* connected) {
  delete static_cast<ConnectedTable*>(connected);
  return SQLITE_OK;
}

int best_index(sqlite3_vtab* connected, sqlite3_index_info* info) {
  bool possible = true;
  const int status =
      status_of([&] { possible = push_down(table_of(connected), *info, Execution::current()); });
  return possible ? status : SQLITE_CONSTRAINT;
}

int open(sqlite3_vtab* connected, sqlite3_vtab_cursor** cursor) {
  return status_of([&] { *cursor = table_of(connected).open(Execution::current()).release(); });
}

int close(sqlite3_vtab_cursor* cursor) {
  delete &cursor_of(cursor);
  return SQLITE_OK;
}

int filter(sqlite3_vtab_cursor* cursor, int columns_used, const char* terms, int count,
           sqlite3_value** values) {
  return status_of([&] {
    Bounds bounds = bounds_of(terms, std::span(values, count), Execution::current());
    bounds.columns_used = columns_used;
    cursor_of(cursor).at_end = !cursor_of(cursor).start(bounds);
  });
}

int next(sqlite3_vtab_cursor* cursor) {
  return status_of([&] { cursor_of(cursor).at_end = !cursor_of(cursor).next(); });
}

int at_end(sqlite3_vtab_cursor* cursor) { return cursor_of(cursor).at_end ? 1 : 0; }

int column(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int index) {
  return status_of([&] { cursor_of(cursor).give(result, index); });
}

// With no xCreate a table exists under its module's name, and with no xUpdate it is read-only.
constexpr sqlite3_module kModule{.xConnect = connect,
                                 .xBestIndex = best_index,
                                 .xDisconnect = disconnect,
                                 .xOpen = open,
                                 .xClose = close,
                                 .xFilter = filter,
                                 .xNext = next,
                                 .xEof = at_end,
                                 .xColumn = column};

}  // namespace

void add_table(sqlite3* db, const Table& table) {
  require_ok(sqlite3_create_module(db, table.name, &kModule, const_cast<Table*>(&table)));
}

}  // namespace tablesalt::sql
