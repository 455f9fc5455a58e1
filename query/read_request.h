#pragma once

#include <optional>

#include "base/parameters.h"
#include "query/context.h"
#include "query/output/items.h"
#include "query/output/style.h"
#include "query/scan/filter.h"

namespace tablesalt {

// The parameters that mean the same on every route that reads. A route takes the groups it has.
struct ReadRequest {
  ReadRequest(Parameters& given, const QueryOptions& options, Nanos clock);

  void take_limit(Parameters& given);
  void take_page(Parameters& given, std::string_view listing_name);  // first: it may set `now`
  void take_devices(Parameters& given);
  void take_devices_and_times(Parameters& given);
  void take_fields(Parameters& given);
  void take_conditions(Parameters& given);
  void take_format(Parameters& given);
  void take_style(Parameters& given);  // the format, and that of times

  Nanos now;
  Zone zone;
  Filter filter;
  Style style;
  std::string_view listing;  // empty unless the route has pages
  size_t limit = kNoLimit;
  std::optional<Key> resume;
};

}  // namespace tablesalt
