#pragma once

#include "query/query.h"

// The routes that are answered from each device's last readings.
namespace tablesalt {

Plan plan_latest(Parameters& given, ReadRequest request);   // GET /v1/latest
Plan plan_devices(Parameters& given, ReadRequest request);  // GET /v1/devices
Plan plan_fields(Parameters& given, ReadRequest request);   // GET /v1/fields

}  // namespace tablesalt
