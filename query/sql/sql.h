#pragma once

#include <string_view>

#include "query/query.h"

namespace tablesalt {

constexpr size_t kMaxStatementBytes = 128 * KiB;

// POST /v1/sql
Plan plan_sql(std::string_view statement, Parameters& given, ReadRequest request);

}  // namespace tablesalt
