#pragma once

#include <optional>
#include <span>

#include "store/log/log_segments.h"

namespace tablesalt {

// Appends to the commit log. For one thread.
class LogWriter {
 public:
  // Goes on after `last`, in a new segment that it starts when it first needs one. A replica has no
  // segments, and its writer only counts.
  LogWriter(LogSegments* segments, Position last);

  // Gives the mutations the next positions, and returns once they are synced. If it throws, they
  // have no positions, though they may still be found after a crash.
  void append(std::span<const std::string_view> mutations);

  // Starts a segment at the next position, and lets those that are `flushed` go.
  void rotate(Position flushed);

  // Leaves only an empty segment and the retained history. Everything must be flushed.
  void trim();

  Position last() const { return last_; }
  uint64_t segment_bytes() const { return offset_; }

 private:
  void start_segment();

  LogSegments* segments_;
  Position last_;
  std::optional<File> file_;
  uint64_t seed_ = 0;
  uint64_t offset_ = 0;
  uint64_t file_bytes_ = 0;
  Bytes frame_;
};

}  // namespace tablesalt
