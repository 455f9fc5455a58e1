#include "store/log/log_segments.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>

#include "base/limits.h"
#include "base/thread_pool.h"
#include "store/history.h"

namespace tablesalt {
namespace {

constexpr size_t kMarkStrideBytes = 16 * KiB;
constexpr size_t kMarkedSegments = 64;  // in older ones, readers make the marks again
constexpr size_t kFollowedSegments = 8;
constexpr std::chrono::minutes kFollowTime(1);
constexpr std::chrono::seconds kSweepTime(10);

// A file that is missing is older than any.
Nanos age_of(const Path& file) {
  std::error_code missing;
  const auto written = last_write_time(file, missing);
  return missing ? kDusk
                 : std::chrono::nanoseconds(decltype(written)::clock::now() - written).count();
}

}  // namespace

LogSegments::LogSegments(Disk& disk, Path folder, uint64_t epoch, Position flushed, Nanos retention)
    : disk_(disk),
      folder_(std::move(folder)),
      epoch_(epoch),
      retention_(retention),
      known_(listed_in(folder_)),
      flushed_(flushed),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

LogSegments::KnownSegments LogSegments::listed_in(const Path& folder) {
  KnownSegments known;
  for (const Segment& segment : list_segments(folder)) {
    known.try_emplace(segment.first);
  }
  return known;
}

Path LogSegments::spare() const { return folder_ / "next.tmp"; }

Position LogSegments::oldest() const {
  const std::lock_guard lock(mutex_);
  return known_.empty() ? flushed_ + 1 : known_.begin()->first;
}

// The file gets its name only when its header is safe.
Segment LogSegments::start(Position first) {
  const std::lock_guard one_at_a_time(files_mutex_);
  settle_names();
  const File file(spare(), O_WRONLY | O_CREAT);
  disk_.write(file, 0, empty_segment().view());
  disk_.sync(file);
  Segment segment = segment_in(folder_, first);
  disk_.rename(file.path(), segment.path);
  disk_.sync(folder_);
  const std::lock_guard lock(mutex_);
  known_.try_emplace(first);
  if (known_.size() > kMarkedSegments) {
    std::for_each(known_.begin(), std::prev(known_.end(), kMarkedSegments),
                  [](auto& old) { old.second.marks = std::vector<Mark>(); });
  }
  return segment;
}

// The file reads the same at either size, so this needs no sync, and may fail.
void LogSegments::shrink(const File& segment, uint64_t used_bytes) const {
  try {
    if (retention_ > 0) {
      disk_.truncate(segment, used_bytes);
    }
  } catch (const Error& error) {
    spdlog::warn("history takes more disk than it needs: {}", error.message());
  }
}

// Writers wait meanwhile, so a backlog is left to the sweep. Two at a time is more than come.
void LogSegments::release(Position flushed) {
  {
    const std::lock_guard lock(mutex_);
    flushed_ = flushed;
  }
  if (retire_oldest()) {
    retire_oldest();
  }
}

void LogSegments::trim(Position flushed) {
  disk_.remove(spare());
  start(flushed + 1);
  release(flushed);
  while (retire_oldest()) {
  }
  disk_.remove(spare());
}

void LogSegments::stop() {
  thread_ = {};
  const std::lock_guard lock(mutex_);
  for (auto& [first, known] : known_) {
    known.followed_until = Clock::time_point::min();
  }
}

// History must run out even while nothing is written, as when it has filled the disk.
void LogSegments::run(const std::stop_token& stop) {
  name_thread("log-sweep");
  while (sleep_unless_stopped(kSweepTime, stop)) {
    try {
      while (!stop.stop_requested() && !disk_.failure() && retire_oldest()) {
      }
    } catch (const std::exception&) {
      spdlog::warn("cannot remove old history: {}", Error::current().message());
    }
  }
}

// Makes the oldest segment the spare file, if its time has come.
bool LogSegments::retire_oldest() {
  const std::lock_guard one_at_a_time(files_mutex_);
  std::unique_lock lock(mutex_);
  if (known_.empty() || !is_due(*known_.begin())) {
    return false;
  }
  lock.unlock();
  settle_names();
  disk_.remove(spare());  // the rename would too, but that is slow and holds up commits
  lock.lock();
  if (const Path path = segment_in(folder_, known_.begin()->first).path; exists(path)) {
    disk_.rename(path, spare());
  }
  known_.erase(known_.begin());
  return true;
}

bool LogSegments::is_due(const KnownSegments::value_type& oldest) const {
  const auto& [first, known] = oldest;
  const bool followed = Clock::now() < known.followed_until && known_.size() <= kFollowedSegments;
  return first <= flushed_ && !followed &&
         (retention_ == 0 || age_of(segment_in(folder_, first).path) >= retention_);
}

// A segment's old name must be gone for good before its file is reused or the next one goes.
void LogSegments::settle_names() { disk_.sync(folder_); }

void LogSegments::mark(Position first, uint64_t offset) {
  const std::lock_guard lock(mutex_);
  if (const auto after = known_.upper_bound(first); after != known_.begin()) {
    std::vector<Mark>& marks = std::prev(after)->second.marks;
    if (offset >= (marks.empty() ? 0 : marks.back().offset) + kMarkStrideBytes) {
      marks.push_back({first, offset});
    }
  }
}

LogSegments::Spot LogSegments::follow(Position position) {
  const std::lock_guard lock(mutex_);
  const auto after = known_.upper_bound(position);
  if (after == known_.begin()) {
    throw history_gone();
  }
  auto& [first, known] = *std::prev(after);
  known.followed_until = Clock::now() + kFollowTime;
  const auto later = std::ranges::upper_bound(known.marks, position, {}, &Mark::first);
  return {segment_in(folder_, first),
          later == known.marks.begin() ? kSegmentHeaderBytes : std::prev(later)->offset,
          after == known_.end() ? std::numeric_limits<Position>::max() : after->first};
}

}  // namespace tablesalt
