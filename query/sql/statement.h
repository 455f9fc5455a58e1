#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "query/sql/connection.h"
#include "query/sql/execution.h"

namespace tablesalt::sql {

// One read-only statement, running over a reading. Each failure is an Error that names its cause.
// For one thread at a time.
class Statement {
 public:
  Statement(std::string_view text, Reading& reading, Nanos now);

  const std::vector<std::string>& columns() const { return columns_; }

  // Moves to the next row, or returns false at the end.
  bool step();

  // A cell of the row, or nothing for NULL. A blob is given as hex. Its text lives until the next
  // call.
  std::optional<Value> cell(size_t column);

  // See Scan::rest.
  void rest() { execution_.rest(); }

 private:
  void prepare(std::string_view text);
  void check(int status) const;

  Connection connection_;
  Execution execution_;
  Prepared handle_;
  std::vector<std::string> columns_;
  std::string hex_;
  bool done_ = false;
};

}  // namespace tablesalt::sql
