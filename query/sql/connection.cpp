#include "query/sql/connection.h"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <vector>

#include "query/sql/guarded_functions.h"
#include "query/sql/table.h"
#include "query/sql/time_bucket.h"
#include "query/sql/times.h"

namespace tablesalt::sql {
namespace {

constexpr size_t kMaxIdleConnections = 16;
constexpr int kInstructionsInPulse = 256;

constexpr std::array kTables = {&kReadingsTable, &kDevicesTable, &kLabelsTable};

std::mutex idle_mutex;
std::vector<Connection::Handle> idle;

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
    require_ok(add_table(db, *table));
    touch(db, table->name);
  }
}

void add_guards(sqlite3* db) {
  require_ok(sqlite3_exec(db, "PRAGMA temp_store = memory", nullptr, nullptr, nullptr));
  // Otherwise a mistyped "column" is a string.
  require_ok(sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, nullptr));
  sqlite3_limit(db, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_progress_handler(db, kInstructionsInPulse, pulse, nullptr);
  require_ok(sqlite3_set_authorizer(db, authorize, nullptr));
}

Connection::Handle open_connection() {
  Connection::Handle handle = open_bare();
  sqlite3* const db = handle.get();
  require_ok(add_time_collation(db));
  add_time_bucket(db);
  guard_functions(db);
  add_tables(db);
  add_guards(db);
  return handle;
}

Connection::Handle borrow() {
  if (const std::lock_guard lock(idle_mutex); !idle.empty()) {
    Connection::Handle handle = std::move(idle.back());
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

Connection::Handle open_bare() {
  require_ok(heap_is_metered() ? SQLITE_OK : SQLITE_MISUSE);
  sqlite3* db = nullptr;
  const int status =
      sqlite3_open_v2(":memory:", &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection::Handle handle(db, sqlite3_close);
  require_ok(status);
  sqlite3_limit(db, SQLITE_LIMIT_LENGTH, kMaxValueBytes);
  return handle;
}

void require_ok(int status) {
  if (status != SQLITE_OK) {
    throw Error(Code::internal, "SQLite could not be set up: {}", sqlite3_errstr(status));
  }
}

std::string describe_tables() {
  std::vector<std::string> tables;
  for (const Table* table : kTables) {
    std::vector<std::string_view> names;
    for (const TableColumn& column : table->columns) {
      names.push_back(column.name);
    }
    tables.push_back(fmt::format("{}({})", table->name, fmt::join(names, ", ")));
  }
  return fmt::to_string(fmt::join(tables, ", "));
}

}  // namespace tablesalt::sql
