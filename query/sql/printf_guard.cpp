#include "query/sql/printf_guard.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <memory>
#include <span>
#include <vector>

#include "query/sql/connection.h"
#include "query/sql/execution.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

void refuse_long_repeats(std::string_view format) {
  static const RE2 kRepeat(R"(%[^a-zA-Z%]*\.(\*|\d{4,})l*c)", RE2::Latin1);
  if (RE2::PartialMatch({format.data(), format.size()}, kRepeat)) {
    throw Error(Code::bad_sql, "printf takes no %.*c, and repeats a character 999 times at most");
  }
}

// The guard hides SQLite's own printf, so that runs on a connection apart.
class OwnPrintf {
 public:
  explicit OwnPrintf(size_t arguments) : db_(open_bare()) {
    const auto text = fmt::format("SELECT printf({})", fmt::join(std::vector(arguments, '?'), ","));
    sqlite3_stmt* prepared = nullptr;
    require_ok(sqlite3_prepare_v2(db_.get(), text.c_str(), -1, &prepared, nullptr));
    statement_.reset(prepared);
  }

  void give(sqlite3_context* call, std::span<sqlite3_value*> arguments) {
    sqlite3_reset(statement_.get());
    for (int index = 0; sqlite3_value * argument : arguments) {
      require_ok(sqlite3_bind_value(statement_.get(), ++index, argument));
    }
    if (const int status = sqlite3_step(statement_.get()); status == SQLITE_ROW) {
      sqlite3_result_value(call, sqlite3_column_value(statement_.get(), 0));
    } else {
      sqlite3_result_error_code(call, status);
    }
  }

 private:
  Connection::Handle db_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
};

// What is kept from row to row has been checked, since SQLite drops it unless the format is
// constant.
void give_formatted(sqlite3_context* call, std::span<sqlite3_value*> arguments) {
  if (auto* const kept = static_cast<OwnPrintf*>(sqlite3_get_auxdata(call, 0))) {
    kept->give(call, arguments);
    return;
  }
  refuse_long_repeats(text_of(arguments[0]));
  auto made = std::make_unique<OwnPrintf>(arguments.size());
  made->give(call, arguments);
  keep_for_next_row(call, std::move(made));
}

void guarded_printf(sqlite3_context* call, int count, sqlite3_value** values) {
  if (count > 0 && !is_null(values[0]) &&
      !Execution::current().attempt([&] { give_formatted(call, std::span(values, count)); })) {
    sqlite3_result_error_code(call, SQLITE_ERROR);
  }
}

}  // namespace

int guard_printf(sqlite3* db) {
  const auto guard = [&](const char* name) {
    return sqlite3_create_function(db, name, -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                   guarded_printf, nullptr, nullptr);
  };
  const int status = guard("printf");
  return status == SQLITE_OK ? guard("format") : status;
}

}  // namespace tablesalt::sql
