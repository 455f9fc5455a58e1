#pragma once

#include <deque>
#include <mutex>

#include "store/history.h"
#include "store/log/log_segments.h"

namespace tablesalt {

// The history that the commit log holds, read while the log is written. It takes no lock on a file:
// one that is reused under a reader fails the checksums, which are seeded by the segment's name.
class LogHistory final : public History {
 public:
  explicit LogHistory(LogSegments& segments) : segments_(segments) {}

  uint64_t epoch() const override { return segments_.epoch(); }
  Position oldest() const override { return segments_.oldest(); }
  Commits read(Position first, Position last, size_t bytes) override;

 private:
  class Frames;
  struct Recent {
    size_t bytes;
    Commits commits;
  };

  Commits read_from(const LogSegments::Spot& spot, Position first, Position last, size_t bytes);
  Commits large_frame(Frames& frames);

  LogSegments& segments_;
  std::mutex mutex_;
  std::deque<Recent> recent_;  // large frames, which may serve many pages; the newest is first
  size_t recent_bytes_ = 0;
};

}  // namespace tablesalt
