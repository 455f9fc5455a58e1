#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "query/changes/page.h"

namespace tablesalt {

// Where a reader of the change feed has got to.
struct FeedCursor {
  std::vector<Place> places;  // one for each shard
  size_t turn = 0;            // the shard to read first, so that small pages starve none

  static FeedCursor everywhere(Place place, size_t shards) { return {std::vector(shards, place)}; }

  std::string encode() const;

  // Also takes `oldest`. Throws Error(cursor_gone) if it is for another number of shards.
  static Result<FeedCursor> decode(std::string_view text, size_t shards);
};

// Error(cursor_gone), for a cursor of some other history.
Error foreign_cursor();

}  // namespace tablesalt
