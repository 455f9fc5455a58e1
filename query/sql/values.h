#pragma once

#include <sqlite3.h>

#include <memory>
#include <new>
#include <string_view>

// Values into and out of SQLite.
namespace tablesalt::sql {

// Of any value but NULL. The view lives until the value changes.
inline std::string_view text_of(sqlite3_value* value) {
  const auto* const text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  if (text == nullptr) {
    throw std::bad_alloc();
  }
  return {text, static_cast<size_t>(sqlite3_value_bytes(value))};
}

inline bool is_null(sqlite3_value* value) { return sqlite3_value_type(value) == SQLITE_NULL; }

inline void give_text(sqlite3_context* result, std::string_view text) {
  sqlite3_result_text(result, text.empty() ? "" : text.data(), static_cast<int>(text.size()),
                      SQLITE_TRANSIENT);
}

// SQLite keeps it for this call of a function for as long as the first argument is a constant.
template <typename T>
void keep_for_next_row(sqlite3_context* call, std::unique_ptr<T> state) {
  sqlite3_set_auxdata(call, 0, state.release(), [](void* kept) { delete static_cast<T*>(kept); });
}

}  // namespace tablesalt::sql
