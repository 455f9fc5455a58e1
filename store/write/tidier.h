#pragma once

#include "store/contents.h"

namespace tablesalt {

// Decides what the committer does unasked to give disk back. Compaction sees only what is flushed,
// and a quiet store would never flush by itself, nor reuse the log's files. For the thread that
// applies.
class Tidier {
 public:
  enum class Chore { none, flush, trim_log };

  Tidier(const StoreOptions& options, const DataFolder& folder, Contents& contents)
      : options_(options), folder_(folder), contents_(contents) {}

  // Call it after each commit, and by next_look() at the latest.
  Chore look(Clock::time_point now);
  Clock::time_point next_look() const { return next_look_; }

 private:
  bool take_flush(Clock::time_point now);

  const StoreOptions& options_;
  const DataFolder& folder_;
  Contents& contents_;
  Clock::time_point next_look_ = Clock::now() + options_.sweep_interval;
  Clock::time_point next_flush_ = Clock::time_point::min();  // in the past while some are saved up
  bool log_has_garbage_ = false;
};

}  // namespace tablesalt
