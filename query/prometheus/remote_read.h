#pragma once

#include "query/query.h"

namespace tablesalt {

// Prometheus's remote read of tablesalt_reading{device,field}. Throws if the body is not a request.
Plan plan_remote_read(std::string_view body, ReadRequest request);

}  // namespace tablesalt
