#pragma once

#include "query/query.h"

namespace tablesalt {

// GET /v1/latest: each device's last reading of each field.
Plan plan_latest(Parameters& given, ReadRequest request);

}  // namespace tablesalt
