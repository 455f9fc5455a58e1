#include "query/sql/connection.h"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <vector>

#include "query/sql/functions/guarded.h"
#include "query/sql/functions/time_bucket.h"
#include "query/sql/tables/table.h"
#include "query/sql/times.h"

namespace tablesalt::sql {
namespace {

constexpr size_t kMaxIdleConnections = 16;
constexpr int kInstructionsInPulse = 256;

constexpr std::array kTables = {&kReadingsTable, &kDevicesTable, &kLabelsTable, &kAggregatesTable};

std::mutex idle_mutex;
std::vector<Database> idle;

// These load code, take pointers, belong to modules that are dropped, or come with a later SQLite
// and have no guard.
bool is_forbidden(std::string_view function) {
  return function == "load_extension" || function == "sqlite_log" || function.starts_with("fts") ||
         function.starts_with("rtree") || function.starts_with("jsonb") || function == "unhex";
}

// sqlite3_stmt_readonly alone would let ATTACH, BEGIN and some pragmas through.
int authorize(void*, int action, const char*, const char* function, const char*, const char*) {
  const bool allowed = action == SQLITE_SELECT || action == SQLITE_READ ||
                       action == SQLITE_RECURSIVE ||
                       (action == SQLITE_FUNCTION && !is_forbidden(function));
  return allowed ? SQLITE_OK : SQLITE_DENY;
}

int pulse(void*) {
  Execution& execution = Execution::current();
  return execution.attempt([&] { execution.pulse(); }) ? 0 : 1;
}

// A table declares itself on first use, which the authorizer would take for a write.
void touch(sqlite3* db, std::string_view table) {
  require_ok(sqlite3_exec(db, fmt::format("PRAGMA table_info({})", table).c_str(), nullptr, nullptr,
                          nullptr));
}

void add_tables(sqlite3* db) {
  std::array<const char*, 3> kept = {"json_each", "json_tree", nullptr};
  require_ok(sqlite3_drop_modules(db, kept.data()));
  touch(db, kept[0]);
  touch(db, kept[1]);
  for (const Table* table : kTables) {
    add_table(db, *table);
    touch(db, table->name);
  }
}

void add_guards(sqlite3* db) {
  require_ok(sqlite3_exec(db, "PRAGMA temp_store = file", nullptr, nullptr, nullptr));
  // Otherwise a mistyped "column" is a string.
  require_ok(sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, nullptr));
  sqlite3_limit(db, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_progress_handler(db, kInstructionsInPulse, pulse, nullptr);
  require_ok(sqlite3_set_authorizer(db, authorize, nullptr));
}

Database open_connection() {
  Database handle = open_database();
  sqlite3* const db = handle.get();
  add_time_collation(db);
  add_time_bucket(db);
  guard_functions(db);
  add_tables(db);
  add_guards(db);
  return handle;
}

Database borrow() {
  if (const std::lock_guard lock(idle_mutex); !idle.empty()) {
    Database handle = std::move(idle.back());
    idle.pop_back();
    return handle;
  }
  return open_connection();
}

}  // namespace

Connection::Connection() : db_(borrow()) {}

Connection::~Connection() {
  if (const std::lock_guard lock(idle_mutex); idle.size() < kMaxIdleConnections) {
    idle.push_back(std::move(db_));
  }
}

std::string describe_tables() {
  std::vector<std::string> tables;
  for (const Table* table : kTables) {
    std::vector<std::string_view> arguments;
    std::vector<std::string_view> names;
    for (const TableColumn& column : table->columns) {
      (is_argument(column.role) ? arguments : names).push_back(column.name);
    }
    const auto call = arguments.empty() ? "" : fmt::format("({})", fmt::join(arguments, ", "));
    tables.push_back(fmt::format("{}{}({})", table->name, call, fmt::join(names, ", ")));
  }
  return fmt::to_string(fmt::join(tables, ", "));
}

}  // namespace tablesalt::sql
