#pragma once

#include "query/query.h"

namespace tablesalt {

constexpr std::string_view kMetricsText = "text/plain; version=0.0.4; charset=utf-8";

// Each device's last time and latest readings, in Prometheus's text format.
Plan plan_device_metrics(Parameters& given, ReadRequest request);

}  // namespace tablesalt
