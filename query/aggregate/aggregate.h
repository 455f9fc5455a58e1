#pragma once

#include "query/query.h"

namespace tablesalt {

// GET /v1/aggregate.
Plan plan_aggregate(Parameters& given, ReadRequest request);

}  // namespace tablesalt
