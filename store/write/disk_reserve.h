#pragma once

#include <optional>

#include "store/contents.h"

namespace tablesalt {

// Why the disk can take no write, if so. Writes stop while there is still room to compact, and to
// flush the frozen memtable and `unfrozen_bytes` more.
std::optional<Error> disk_refusal(const DataFolder& folder, const Contents::State& state,
                                  size_t unfrozen_bytes);

}  // namespace tablesalt
