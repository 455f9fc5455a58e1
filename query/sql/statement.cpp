#include "query/sql/statement.h"

#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <cmath>

namespace tablesalt::sql {
namespace {

constexpr int kListsBytecode = 1;  // EXPLAIN without QUERY PLAN, which shows addresses in memory

// SQLite cannot be stopped within a row, where each step of the program may read a whole value.
constexpr size_t kMaxProgramTimesValueBytes = 256 * KiB * kMaxValueBytes;

Error not_a_select() {
  return {Code::bad_sql, "SQL here only reads; send one SELECT, over the tables {}",
          describe_tables()};
}

Error error_of(sqlite3* db, int status) {
  const std::string_view message = sqlite3_errmsg(db);
  if (status == SQLITE_AUTH || message == "not authorized" ||
      message.ends_with("may not be modified")) {
    return not_a_select();
  }
  if (status == SQLITE_TOOBIG) {
    const size_t most = sqlite3_limit(db, SQLITE_LIMIT_LENGTH, -1);
    return {Code::too_large, "{}; {}a value, or a row that is sorted, may have {} KiB", message,
            most < kMaxValueBytes ? "in a statement this long, " : "", most / KiB};
  }
  if (status == SQLITE_NOMEM) {
    return {Code::overloaded, "the server is out of memory; try again"};
  }
  if (message == "no query solution") {
    return {Code::bad_sql,
            "aggregates needs a bucket size, as in aggregates('1h'); its size and zone can only be "
            "given, by = or IN, as values or from tables before it, and not across a RIGHT JOIN"};
  }
  if (message.starts_with("no such table") || message.starts_with("no such column")) {
    return {Code::bad_sql, "{}; the tables are {}, and text goes in 'single quotes'", message,
            describe_tables()};
  }
  const int offset = sqlite3_error_offset(db);
  return {Code::bad_sql, "{}{}", message, offset < 0 ? "" : fmt::format(", at byte {}", offset)};
}

// Whether there is more than white space, comments and semicolons.
bool has_statement(sqlite3* db, std::string_view text) {
  sqlite3_stmt* found = nullptr;
  const int status =
      sqlite3_prepare_v2(db, text.data(), static_cast<int>(text.size()), &found, nullptr);
  return Prepared(found) != nullptr || status != SQLITE_OK;
}

void limit_values(sqlite3* db, size_t program_bytes) {
  const size_t most = std::min(kMaxValueBytes, kMaxProgramTimesValueBytes / (program_bytes + 1));
  sqlite3_limit(db, SQLITE_LIMIT_LENGTH, static_cast<int>(most));
}

// Most readings have few decimal places, and a decimal is quicker to write. The text is the same.
Value value_of(double number) {
  constexpr int kPlaces = 4;
  constexpr auto kUnit = static_cast<double>(kPowersOfTen[kPlaces]);
  const double scaled = number * kUnit;
  if (number != 0 && std::abs(scaled) < static_cast<double>(kMantissaLimit)) {
    const Value decimal = Value::decimal(static_cast<int64_t>(std::rint(scaled)), kPlaces);
    if (to_double(decimal) == number) {
      return decimal;
    }
  }
  return Value::real(number);
}

}  // namespace

Statement::Statement(std::string_view text, Reading& reading, Nanos now)
    : execution_(text, reading, now) {
  const HeapMeter::Scope scope(execution_);
  limit_values(connection_.get(), 0);
  prepare(text);
  sqlite3_stmt* const statement = handle_.get();
  if (statement == nullptr || sqlite3_stmt_readonly(statement) == 0 ||
      sqlite3_column_count(statement) == 0 || sqlite3_stmt_isexplain(statement) == kListsBytecode) {
    throw not_a_select();
  }
  if (sqlite3_bind_parameter_count(statement) > 0) {
    throw Error(Code::bad_sql, "the statement has a parameter, such as ?; write its value instead");
  }
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    const char* const name = sqlite3_column_name(statement, column);
    check(name == nullptr ? SQLITE_NOMEM : SQLITE_OK);
    columns_.emplace_back(name);
  }
  limit_values(connection_.get(), sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_MEMUSED, 0));
  execution_.narrow_reading();
}

void Statement::prepare(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error(Code::bad_sql, "the statement has a NUL byte; send it as UTF-8");
  }
  sqlite3_stmt* prepared = nullptr;
  const char* tail = nullptr;
  const int status = sqlite3_prepare_v2(connection_.get(), text.data(),
                                        static_cast<int>(text.size()), &prepared, &tail);
  handle_.reset(prepared);
  check(status);
  if (const auto more = text.substr(tail - text.data());
      !more.empty() && has_statement(connection_.get(), more)) {
    throw Error(Code::bad_sql, "send one statement at a time; {} follows the first", excerpt(more));
  }
}

void Statement::check(int status) const {
  if (execution_.failure()) {
    throw Error(*execution_.failure());
  }
  if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
    throw error_of(connection_.get(), status);
  }
}

// A step past the end would run the statement again.
bool Statement::step() {
  if (!done_) {
    const HeapMeter::Scope scope(execution_);
    const int status = sqlite3_step(handle_.get());
    check(status);
    done_ = status == SQLITE_DONE;
  }
  return !done_;
}

// Numbers stay numbers, because SQLite's text for a double has only 15 digits.
std::optional<Value> Statement::cell(size_t column) {
  sqlite3_value* const value = sqlite3_column_value(handle_.get(), static_cast<int>(column));
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) {
    return std::nullopt;
  }
  if (type == SQLITE_INTEGER) {
    return Value::decimal(sqlite3_value_int64(value), 0);
  }
  if (type == SQLITE_FLOAT) {
    return value_of(sqlite3_value_double(value));
  }
  const HeapMeter::Scope scope(execution_);
  const auto* const data = static_cast<const char*>(sqlite3_value_blob(value));
  check(SQLITE_OK);
  const std::string_view bytes(data, sqlite3_value_bytes(value));
  return Value::string(type == SQLITE_TEXT ? bytes
                                           : hex_ = boost::algorithm::hex(std::string(bytes)));
}

}  // namespace tablesalt::sql
