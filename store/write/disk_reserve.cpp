#include "store/write/disk_reserve.h"

#include <algorithm>

namespace tablesalt {

std::optional<Error> disk_refusal(const DataFolder& folder, const Contents::State& state,
                                  size_t unfrozen_bytes) {
  if (auto failure = folder.disk().failure()) {
    return failure;
  }
  const uint64_t tablet_bytes = state.stored_bytes / state.snapshot.tablets();
  const uint64_t needed =
      unfrozen_bytes + state.frozen_bytes + std::min<uint64_t>(tablet_bytes, 1024 * MiB) + 8 * MiB;
  if (const uint64_t left = folder.disk().free_bytes(folder.path()); left < needed) {
    return Error(Code::disk_full,
                 "the disk is full: {} MiB are free and {} MiB are needed; writes resume when "
                 "there is room",
                 left / MiB, needed / MiB + 1);
  }
  return std::nullopt;
}

}  // namespace tablesalt
