#pragma once

#include <sqlite3.h>

#include <new>
#include <string_view>

#include "base/value.h"

// Values into and out of SQLite.
namespace tablesalt::sql {

// Of any value but NULL. A NUL follows the view, which lives until the value changes.
inline std::string_view text_of(sqlite3_value* value) {
  const auto* const text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  if (text == nullptr) {
    throw std::bad_alloc();
  }
  return {text, static_cast<size_t>(sqlite3_value_bytes(value))};
}

inline bool is_null(sqlite3_value* value) { return sqlite3_value_type(value) == SQLITE_NULL; }
inline bool is_text(sqlite3_value* value) { return sqlite3_value_type(value) == SQLITE_TEXT; }

inline void give_text(sqlite3_context* result, std::string_view text) {
  sqlite3_result_text(result, text.empty() ? "" : text.data(), static_cast<int>(text.size()),
                      SQLITE_TRANSIENT);
}

// The store does not tell 21 from 21.0, and SQLite divides them differently. So a number is REAL
// unless that would round it.
inline void give_number(sqlite3_context* result, const Value& number) {
  constexpr int64_t kExactInDouble = int64_t{1} << 53;
  if (number.type == Type::integer &&
      (number.bits > kExactInDouble || number.bits < -kExactInDouble)) {
    sqlite3_result_int64(result, number.bits);
  } else {
    sqlite3_result_double(result, to_double(number));
  }
}

// For text that a NUL ends. SQLite would reallocate any other before a function reads it.
inline void give_c_string(sqlite3_context* result, const char* text) {
  sqlite3_result_text(result, text, -1, SQLITE_TRANSIENT);
}

}  // namespace tablesalt::sql
