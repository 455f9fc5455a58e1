#pragma once

#include <gtest/gtest.h>
#include <sqlite3.h>

#include <string>

#include "query/output/csv.h"

namespace tablesalt::testing {

// Ordinary tables with no index, whose times compare as plain text.
class PlainTables {
 public:
  PlainTables() {
    sqlite3_open(":memory:", &db_);
    rows_of(
        "CREATE TABLE cells(device TEXT, ts TEXT, ts_ns INTEGER, seq INTEGER, field TEXT, "
        "value, text TEXT)");
    rows_of("CREATE TABLE names(device TEXT, name TEXT, value TEXT)");
  }
  ~PlainTables() { sqlite3_close(db_); }

  // Keeps the last of each cell and label that was written.
  void settle() {
    rows_of(
        "CREATE TABLE readings AS SELECT * FROM cells WHERE rowid IN "
        "(SELECT max(rowid) FROM cells GROUP BY device, ts_ns, seq, field)");
    rows_of(
        "CREATE TABLE labels AS SELECT * FROM names WHERE rowid IN "
        "(SELECT max(rowid) FROM names GROUP BY device, name)");
    rows_of("CREATE TABLE devices(device TEXT, last_ts TEXT)");
    rows_of(
        "INSERT INTO devices SELECT device, max(ts) FROM (SELECT device, ts FROM readings "
        "UNION SELECT device, NULL FROM labels) GROUP BY device");
  }

  std::string rows_of(const std::string& text) {
    sqlite3_stmt* statement = nullptr;
    EXPECT_EQ(sqlite3_prepare_v2(db_, text.c_str(), -1, &statement, nullptr), SQLITE_OK)
        << sqlite3_errmsg(db_) << " in " << text;
    Bytes out;
    while (sqlite3_step(statement) == SQLITE_ROW) {
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        out.append(column == 0 ? "" : ",");
        if (sqlite3_column_type(statement, column) == SQLITE_FLOAT) {
          append_csv(out, Value::real(sqlite3_column_double(statement, column)));
        } else if (const auto* cell = sqlite3_column_text(statement, column)) {
          append_csv_text(out, reinterpret_cast<const char*>(cell));
        }
      }
      out.put('\n');
    }
    sqlite3_finalize(statement);
    return std::string(out.view());
  }

 private:
  sqlite3* db_ = nullptr;
};

}  // namespace tablesalt::testing
