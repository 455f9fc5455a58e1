#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "store/batch/gather.h"
#include "store/batch/source.h"

namespace tablesalt {

// Long work on a merge calls it for each batch. It may throw to give up.
using Checkpoint = std::function<void()>;

// The rows of several sources in key order. Rows with the same key become one, field by field, and
// the source added later wins. Every scan, flush and compaction reads through it.
class Merge {
 public:
  // The most that a merge holds of decoded inputs. Past it, inputs are dropped and read again.
  static constexpr size_t kMaxHeldBytes = 24 * MiB;

  // The source is first read when the merge reaches `from`, and gives nothing before it.
  void add(std::unique_ptr<Source> source, Key from);

  // Whether to join small batches, at the cost of a copy, as is best for blocks.
  enum class Batches { full, any };

  // The next rows, or nothing at the end. Throws what the sources throw.
  std::optional<Batch> next(Batches wanted = Batches::full);

  size_t memory_bytes() const { return held_bytes_; }

 private:
  struct Cursor {
    std::unique_ptr<Source> source;
    size_t rank;
    Key unread;                    // where the source goes on after `batch`
    KeyView key;                   // of the current row; without a batch, a bound on it
    std::shared_ptr<Batch> batch;  // null until its turn comes
    size_t batch_bytes = 0;
    size_t device = 0;
    size_t row = 0;
    std::optional<size_t> gather_input;
  };

  static bool later(const Cursor* a, const Cursor* b) { return a->key > b->key; }
  Cursor& pop();
  void push(Cursor& cursor);
  bool read(Cursor& cursor);
  void release(Cursor& cursor);
  bool leads_with_whole_batch(const Cursor& cursor, Batches wanted) const;
  void gather_rows(Cursor& cursor);

  std::vector<std::unique_ptr<Cursor>> cursors_;
  std::vector<Cursor*> heap_;  // the least key is in front
  Gather gather_;
  size_t held_bytes_ = 0;
};

}  // namespace tablesalt
