#pragma once

#include <string>
#include <vector>

#include "bench/workload/event.h"

namespace tablesalt::bench {

// What both servers can store of tablesalt's `ndjson`, with times in milliseconds and in order: the
// numbers of each device's first event in a millisecond. In names, `_` stands for any character
// that would need escaping.
History exported_numbers(std::string ndjson, std::vector<std::string> skipped_fields);

}  // namespace tablesalt::bench
