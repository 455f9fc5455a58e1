#pragma once

#include <memory>
#include <vector>

#include "store/mutation.h"
#include "store/shard.h"

namespace tablesalt {

// A committed mutation. It knows where each event and name is, so that a reader who goes on from
// the middle pays nothing for the part before.
struct Committed {
  Committed(Position at, Mutation given);

  Position position;
  Mutation mutation;
  std::vector<EventRecord> events;
  std::vector<std::string_view> names;
  Selection erased;  // by a delete
};

using Commits = std::vector<std::shared_ptr<const Committed>>;

// One shard's recent mutations, by position. Thread-safe.
class History {
 public:
  virtual ~History() = default;

  // Positions of different epochs have nothing to do with each other. It is never 0.
  virtual uint64_t epoch() const = 0;

  virtual Shard shard() const { return {}; }

  // The first position that is kept; the next to be given if none is.
  virtual Position oldest() const = 0;

  // The mutations from `first` on, in order. It stops after `last`, which must be visible, or once
  // it has `bytes`, but gives at least one unless `first` is past `last`. Even then it notes that
  // somebody follows from there. It may block. Throws history_gone() if `first` is no longer kept.
  virtual Commits read(Position first, Position last, size_t bytes) = 0;
};

// Error(cursor_gone).
Error history_gone();

}  // namespace tablesalt
