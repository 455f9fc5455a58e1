#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "store/erase/versions.h"
#include "store/options.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {

// The merge of some neighbouring generations of a tablet into one, whose runs each hold a window of
// time. It goes a window at a time, so that small merges need not wait for a large one.
class Compaction {
 public:
  // `inputs` are of that tablet in the snapshot. The output lacks what its flushed deletes and its
  // rules remove, but unless `rewrite` is set, runs that are well packed are kept as they are.
  Compaction(std::shared_ptr<RunFolder> folder, const Snapshot& snapshot, size_t tablet,
             std::span<const Generation> inputs, WindowSize window, bool rewrite);

  // Does the next piece, and returns whether that was the last.
  bool step(const Checkpoint& checkpoint);

  // Whether a delete that has come since the start took readings that max_versions counted, so that
  // the result lacks some that are now within the limit.
  bool has_miscounted(const Snapshot& now) const;

  // Begins again without max_versions, so that no run of deletes can keep it from ending.
  void start_over();

  // Puts the result in place of the inputs.
  void install(Tablet& tablet) const;

  Position last() const { return output_.last; }

 private:
  void plan(const Checkpoint& checkpoint);
  void plan_windows(const Checkpoint& checkpoint);

  std::shared_ptr<RunFolder> folder_;
  std::vector<Generation> inputs_;
  size_t tablet_;
  WindowSize window_;
  bool rewrite_;
  Mask mask_;
  Applied applied_;
  Mask uncounted_;  // what max_versions does not count: that, and what unflushed deletes hide
  Position started_at_;
  bool drops_removed_labels_;  // as it may once no older label is left for them to hide
  FieldSet limited_fields_ = FieldSet::none();  // those that max_versions may trim here
  Surplus surplus_;
  bool planned_ = false;
  std::deque<Nanos> cuts_;  // the starts of the windows still to write, and the last one's end
  Generation output_;
};

}  // namespace tablesalt
