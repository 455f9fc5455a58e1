#pragma once

#include <functional>
#include <string>

#include "store/disk.h"

namespace tablesalt {

// Gives the next piece of a backup's tar, and "" at its end.
using TarPieces = std::function<std::string()>;

// Replaces a stopped replica's data by a peer's backup. The old data stays until all the new is
// synced and its checksums are right. `at_work` is called often, and may throw to give up.
void restore_replica(const Path& folder, uint64_t epoch, const TarPieces& pieces,
                     const std::function<void()>& at_work);

// Removes what a crash in the middle of that left. The folder then has one whole store, or none.
void clear_unfinished_restore(const Path& folder);

}  // namespace tablesalt
