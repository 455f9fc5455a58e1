#pragma once

#include <functional>
#include <string>
#include <vector>

#include "store/disk.h"

namespace tablesalt {

struct Verdict {
  std::vector<std::string> damage;  // one message for each damaged file, which names it
  size_t runs = 0;
  uint64_t rows = 0;
  uint64_t logged_events = 0;
  size_t torn_bytes = 0;  // at the end of the log; that is no damage
};

// Reads all of a data folder that no server is using, and changes nothing. `progress` is told the
// bytes done and their total. Throws an Error if it cannot read the catalog.
Verdict verify(const Path& folder, const std::function<void(uint64_t, uint64_t)>& progress = {});

}  // namespace tablesalt
