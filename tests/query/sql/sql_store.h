#pragma once

#include <fmt/format.h>

#include <functional>

#include "ingest/label_body.h"
#include "query/sql/sql.h"
#include "tests/support/local_store.h"

namespace tablesalt::testing {

class SqlStore : public LocalStore {
 public:
  using LocalStore::LocalStore;

  void label(std::string_view device, std::string_view name, std::string_view value) {
    for (Mutation& mutation : parse_label_merges(
             fmt::format(R"({{"device":"{}","labels":{{"{}":"{}"}}}})", device, name, value))) {
      commit(std::move(mutation));
    }
  }

  std::unique_ptr<Query> start_sql(std::string_view statement) {
    return start(std::bind_front(plan_sql, statement), "?format=csv");
  }

  // The rows as CSV with no header, or the code and message of the error.
  std::string sql(std::string_view statement) {
    try {
      const std::string text = rest_of(*start_sql(statement));
      return text.substr(text.find('\n') + 1);
    } catch (const Error& error) {
      return fmt::format("{}: {}", name_of(error.code()), error.message());
    }
  }
};

}  // namespace tablesalt::testing
