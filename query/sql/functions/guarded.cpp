#include "query/sql/functions/guarded.h"

#include <re2/re2.h>

#include <algorithm>

#include "query/sql/functions/hidden.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

// A step sets one byte of the first argument against one of the second.
constexpr int64_t kMaxSteps = int64_t{kMaxValueBytes} * 512;
constexpr int64_t kFewSteps = 4096;  // are not worth a look at the clock
constexpr int kMaxPathBytes = 1024;

void check_deadline() { Execution::current().reading().context().check(); }

void check_steps(sqlite3_context* call, Arguments arguments) {
  const int64_t first = sqlite3_value_bytes(arguments[0]);
  const int64_t second = sqlite3_value_bytes(arguments[1]);
  if (first * second > kMaxSteps) {
    throw Error(Code::too_large,
                "{} was given texts of {} and {} bytes; their product may be {} at most",
                name_called(call), first, second, kMaxSteps);
  }
  if ((first + 1) * (second + 1) > kFewSteps) {
    check_deadline();
  }
}

void guarded_search(sqlite3_context* call, Arguments arguments) {
  check_steps(call, arguments);
  call_hidden(call, arguments);
}

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

// It is the way to group by a part of the device, so texts are spared the call of SQLite's own.
void guarded_instr(sqlite3_context* call, Arguments arguments) {
  check_steps(call, arguments);
  if (!std::ranges::all_of(arguments, is_text) ||
      !starts_character(*text_of(arguments[1]).data())) {
    call_hidden(call, arguments);
    return;
  }
  const std::string_view text = text_of(arguments[0]);
  const size_t found = text.find(text_of(arguments[1]));
  if (found == std::string_view::npos || found == 0) {
    sqlite3_result_int(call, found == 0 ? 1 : 0);
  } else {
    sqlite3_result_int64(call, 1 + std::ranges::count_if(text.substr(1, found), starts_character));
  }
}

int like(const char* pattern, const char* text) { return sqlite3_strlike(pattern, text, 0); }

// These often test every row of a scan, so texts go straight to SQLite's matcher.
template <int kCompare(const char*, const char*)>
void guarded_match(sqlite3_context* call, Arguments arguments) {
  check_steps(call, arguments);
  if (is_text(arguments[0]) && is_text(arguments[1])) {
    const int difference = kCompare(text_of(arguments[0]).data(), text_of(arguments[1]).data());
    sqlite3_result_int(call, difference == 0 ? 1 : 0);
  } else {
    call_hidden(call, arguments);
  }
}

// SQLite counts out the whole of a `%.2000000000c`, long past the limit on strings.
void refuse_long_repeats(std::string_view format) {
  static const RE2 kRepeat(R"(%[^a-zA-Z%]*\.(\*|\d{4,})l*c)", RE2::Latin1);
  if (format.find('c') != std::string_view::npos &&
      RE2::PartialMatch({format.data(), format.size()}, kRepeat)) {
    throw Error(Code::bad_sql, "printf takes no %.*c, and repeats a character 999 times at most");
  }
}

void guarded_printf(sqlite3_context* call, Arguments arguments) {
  if (!arguments.empty() && !is_null(arguments[0])) {
    refuse_long_repeats(text_of(arguments[0]));
    check_deadline();
    call_hidden(call, arguments);
  }
}

// SQLite makes the missing members of a path by recursion, and a long one overruns the stack.
void guarded_json_edit(sqlite3_context* call, Arguments arguments) {
  for (size_t path = 1; path < arguments.size(); path += 2) {
    if (sqlite3_value_bytes(arguments[path]) > kMaxPathBytes) {
      throw Error(Code::too_large, "a path of {} may have {} bytes", name_called(call),
                  kMaxPathBytes);
    }
  }
  if (!arguments.empty()) {
    check_deadline();
    call_hidden(call, arguments);
  }
}

}  // namespace

void guard_functions(sqlite3* db) {
  for (const char* name : {"trim", "ltrim", "rtrim", "json_patch"}) {
    add_function<guarded_search>(db, name, 2);
  }
  for (const char* name : {"replace", "like"}) {
    add_function<guarded_search>(db, name, 3);
  }
  add_function<guarded_instr>(db, "instr", 2);
  add_function<guarded_match<like>>(db, "like", 2);
  add_function<guarded_match<sqlite3_strglob>>(db, "glob", 2);
  for (const char* name : {"json_set", "json_insert"}) {
    add_function<guarded_json_edit>(db, name, -1);
  }
  for (const char* name : {"printf", "format"}) {
    add_function<guarded_printf>(db, name, -1);
  }
}

}  // namespace tablesalt::sql
