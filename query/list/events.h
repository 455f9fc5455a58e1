#pragma once

#include "query/query.h"

namespace tablesalt {

// GET /v1/events.
Plan plan_events(Parameters& given, ReadRequest request);

}  // namespace tablesalt
