#pragma once

#include "query/query.h"

namespace tablesalt {

// GET /v1/fields: the names of the fields that the devices have.
Plan plan_fields(Parameters& given, ReadRequest request);

}  // namespace tablesalt
