#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "store/log/log_format.h"

namespace tablesalt {

// The log's files: which there are, where their frames lie, and when they go. A flushed segment
// stays for `retention` after its last write, and a little longer while somebody follows it. They
// go oldest first, so that what is left has no gap even after a power cut. Thread-safe.
class LogSegments {
 public:
  // Where to start looking for a position.
  struct Spot {
    Segment segment;
    uint64_t offset;  // of a frame that starts at or before it
    Position end;     // the first position of the next segment, or more than any
  };

  LogSegments(Disk& disk, Path folder, uint64_t epoch, Position flushed, Nanos retention);

  Disk& disk() const { return disk_; }
  uint64_t epoch() const { return epoch_; }
  Position oldest() const;

  // Makes an empty segment, in the file of one that has gone if there is any: a sync is cheaper
  // where the file need not grow.
  Segment start(Position first);

  // Cuts a segment that has a successor down to the bytes in use, if it is going to be kept. It has
  // room to grow, or the size of the file that it reuses.
  void shrink(const File& segment, uint64_t used_bytes) const;

  // Lets the segments up to `flushed` go, when their time comes. It is where one of them ends.
  void release(Position flushed);

  // Leaves an empty segment after `flushed`, and before it only those whose time has not come.
  void trim(Position flushed);

  // From now on no segment goes by itself, and none stays for a follower.
  void stop();

  // Notes where a synced frame lies in its segment.
  void mark(Position first, uint64_t offset);

  // Notes that somebody follows from there. Throws history_gone().
  Spot follow(Position position);

 private:
  struct Mark {
    Position first;
    uint64_t offset;
  };
  struct Known {
    std::vector<Mark> marks;  // rising, and some way apart
    Clock::time_point followed_until = Clock::time_point::min();
  };
  using KnownSegments = std::map<Position, Known>;  // by first position

  static KnownSegments listed_in(const Path& folder);
  void run(const std::stop_token& stop);
  bool retire_oldest();
  bool is_due(const KnownSegments::value_type& oldest) const;
  void settle_names();
  Path spare() const;

  Disk& disk_;
  const Path folder_;
  const uint64_t epoch_;
  const Nanos retention_;
  std::mutex files_mutex_;  // held through each change to the folder, and taken first
  mutable std::mutex mutex_;
  KnownSegments known_;
  Position flushed_;
  std::jthread thread_;
};

}  // namespace tablesalt
