#pragma once

#include "query/query.h"

namespace tablesalt {

// GET /v1/devices: each device with its last time and its labels.
Plan plan_devices(Parameters& given, ReadRequest request);

}  // namespace tablesalt
