#pragma once

#include <vector>

#include "query/changes/feed_cursor.h"

namespace tablesalt {

// One reply of the change feed, made a piece at a time from the shards' pages in turn. For one
// thread at a time.
class ChangeFeed {
 public:
  // The cursor has a place for each source.
  ChangeFeed(std::vector<PageSource> sources, FeedCursor cursor, size_t limit);

  // Appends the next piece, and returns whether more follow. Once the cursor has moved, a source
  // that fails only ends the reply early: the next request meets that failure first.
  bool next(Bytes& out);

  size_t changes() const { return changes_; }
  const FeedCursor& cursor() const { return cursor_; }

 private:
  void begin(Bytes& out);
  bool is_done() const { return changes_ == limit_ || unfinished_ == 0; }
  void take_turn(Bytes& out);

  std::vector<PageSource> sources_;  // empty once one has no more
  FeedCursor cursor_;
  size_t limit_;
  size_t unfinished_;
  size_t changes_ = 0;
  bool begun_ = false;
  bool moved_ = false;
};

}  // namespace tablesalt
