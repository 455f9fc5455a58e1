#pragma once

#include <functional>
#include <map>
#include <span>

#include "store/contents.h"

namespace tablesalt {

// Gives back the disk that one tablet's deleted and expired readings take, a file at a time, so
// that it needs little room to do so. It weighs what each run has lost, and rewrites those that
// have lost enough. For one thread at a time.
class Sweeper {
 public:
  Sweeper(const DataFolder& folder, Contents& contents, size_t tablet)
      : folder_(folder), contents_(contents), tablet_(tablet) {}

  // Does a piece of work on the generations after position `claimed`, and returns whether there was
  // any.
  bool step(Position claimed, const Checkpoint& checkpoint);

 private:
  // What is known to be hidden in a file.
  struct Loss {
    Applied weighed;  // up to where
    uint64_t weight = 0;
    Clock::time_point found_at;
  };
  // What one step works from.
  struct Turn {
    Snapshot snapshot;
    Mask mask;
    std::span<const Generation> generations;
    const Checkpoint& checkpoint;
  };

  bool drop_hidden_runs(const Turn& turn);
  bool weigh_some(const Turn& turn);
  bool weigh(const Run& run, Part part, const Turn& turn);
  bool rewrite_one(const Turn& turn);
  bool is_due(const Run& run, const Turn& turn) const;
  void forget_replaced(const Tablet& generations);

  // Commits new files in place of those with these ids. Null stands for no file.
  void replace(const std::map<uint64_t, std::shared_ptr<Run>>& files);

  const DataFolder& folder_;
  Contents& contents_;
  size_t tablet_;
  std::map<uint64_t, Loss> losses_;  // by run id
};

}  // namespace tablesalt
