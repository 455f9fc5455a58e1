#pragma once

#include <optional>
#include <span>

#include "store/log/log_format.h"

namespace tablesalt {

// Appends to the commit log. For one thread.
class LogWriter {
 public:
  // Goes on after `last`, in a new segment that it starts when it first needs one.
  LogWriter(Disk& disk, Path folder, uint64_t epoch, Position last);

  // Gives the mutations the next positions, and returns once they are synced. If it throws, they
  // have no positions, though they may still be found after a crash.
  void append(std::span<const std::string_view> mutations);

  // Starts a segment at the next position, in the file of one that is wholly `flushed` if there is
  // any: a sync is cheaper where the file need not grow. Removes the other such segments.
  void rotate(Position flushed);

  // Leaves only an empty segment. Everything must be flushed.
  void trim();

  Position last() const { return last_; }
  uint64_t segment_bytes() const { return offset_; }

 private:
  std::vector<Segment> segments_within(Position flushed) const;
  void start_segment(const Path& file);

  Disk& disk_;
  Path folder_;
  uint64_t epoch_;
  Position last_;
  std::optional<File> file_;
  uint64_t seed_ = 0;
  uint64_t offset_ = 0;
  uint64_t file_bytes_ = 0;
  Bytes frame_;
};

}  // namespace tablesalt
