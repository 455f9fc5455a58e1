#include "query/sql/functions/hidden.h"

#include <map>
#include <memory>
#include <string>
#include <utility>

namespace tablesalt::sql {
namespace {

constexpr size_t kMaxStatements = 32;
constexpr char kJsonSubtype = 'J';

// SQLite has no way to call a hidden function, but for a statement on a connection apart.
class HiddenFunctions {
 public:
  sqlite3_stmt* statement_for(std::string_view name, Arguments arguments) {
    text_.assign("SELECT ").append(name);
    for (char lead = '('; sqlite3_value * argument : arguments) {
      // A bound value loses the mark that tells JSON from a string.
      text_ += std::exchange(lead, ',');
      text_ += sqlite3_value_subtype(argument) == kJsonSubtype ? "json(?)" : "?";
    }
    text_ += ')';
    const auto found = statements_.find(text_);
    return found == statements_.end() ? prepare() : found->second.get();
  }

 private:
  sqlite3_stmt* prepare() {
    if (statements_.size() == kMaxStatements) {
      statements_.clear();
    }
    sqlite3_stmt* prepared = nullptr;
    require_ok(sqlite3_prepare_v2(db_.get(), text_.c_str(), -1, &prepared, nullptr));
    statements_.emplace(text_, Prepared(prepared));
    return prepared;
  }

  Database db_ = open_database();
  std::map<std::string, Prepared> statements_;
  std::string text_;
};

// The statement outlives the query, so it must keep none of its values.
void clear(sqlite3_stmt* statement) {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

}  // namespace

void call_hidden(sqlite3_context* call, Arguments arguments) {
  thread_local HiddenFunctions functions;
  sqlite3_stmt* const statement = functions.statement_for(name_called(call), arguments);
  const std::unique_ptr<sqlite3_stmt, decltype(&clear)> in_use(statement, clear);
  for (int index = 0; sqlite3_value * argument : arguments) {
    require_ok(sqlite3_bind_value(statement, ++index, argument));
  }
  if (const int status = sqlite3_step(statement); status == SQLITE_ROW) {
    sqlite3_result_value(call, sqlite3_column_value(statement, 0));
  } else {
    sqlite3_result_error(call, sqlite3_errmsg(sqlite3_db_handle(statement)), -1);
    sqlite3_result_error_code(call, status);
  }
}

}  // namespace tablesalt::sql
