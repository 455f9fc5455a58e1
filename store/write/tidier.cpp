#include "store/write/tidier.h"

#include <algorithm>
#include <utility>

#include "store/write/disk_reserve.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxUnflushedDeletes = 512;
constexpr uint64_t kSmallLogBytes = 1 * MiB;  // such a log stays, for the sake of the change feed
constexpr std::chrono::minutes kRationTime(10);
constexpr int kSavedFlushes = 8;

// Whether a flush would let the sweepers give disk back.
bool holds_garbage(const Memtable& memtable, const Expiry& expiry) {
  TimeSpan span;
  for (size_t tablet = 0; tablet < memtable.tablets(); ++tablet) {
    span.cover(memtable.extent(tablet).span);
  }
  return memtable.tombstone_count() > 0 || (!span.empty() && span.last < expiry.latest_cutoff());
}

uint64_t bytes_in(const Path& folder) {
  uint64_t bytes = 0;
  for (const Path& file : list_folder(folder)) {
    bytes += file_size(file);
  }
  return bytes;
}

}  // namespace

Tidier::Chore Tidier::look(Clock::time_point now) {
  const bool crowded = contents_.active().tombstone_count() >= kMaxUnflushedDeletes;
  if (now < next_look_ && !crowded) {
    return Chore::none;
  }
  next_look_ = now + options_.sweep_interval;
  const Snapshot snapshot = contents_.snapshot();
  if (folder_.disk().failure() || snapshot.frozen) {
    return Chore::none;
  }
  if (holds_garbage(contents_.active(), snapshot.expiry)) {
    log_has_garbage_ = true;
    return crowded || take_flush(now) ? Chore::flush : Chore::none;
  }
  const bool trims = snapshot.catalog->flushed == snapshot.position &&
                     std::exchange(log_has_garbage_, false) &&
                     bytes_in(folder_.log()) > kSmallLogBytes;
  return trims ? Chore::trim_log : Chore::none;
}

// Each flush ends a log segment. Where those are kept, flushes are rationed, unless the disk is
// full.
bool Tidier::take_flush(Clock::time_point now) {
  if (options_.change_retention == 0 || options_.replica) {
    return true;
  }
  if (now < next_flush_) {
    return disk_refusal(folder_, contents_.state(), contents_.active().memory_bytes()).has_value();
  }
  next_flush_ = std::max(next_flush_, now - (kSavedFlushes - 1) * kRationTime) + kRationTime;
  return true;
}

}  // namespace tablesalt
