#pragma once

#include <functional>
#include <optional>

#include "query/changes/change_text.h"
#include "query/changes/page.h"
#include "query/read_request.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {

// The pages of one shard's changes for one reply: a PageSource. For one thread at a time.
class ShardFeed {
 public:
  // It asks for a snapshot when it needs one, so that a slow reader holds no memtable.
  ShardFeed(History& history, std::function<Snapshot()> snapshot, Filter filter, const Style& style,
            std::unique_ptr<QueryContext> context);

  // Throws Error(cursor_gone) for a place that is no longer kept, or is not of this history.
  ChangePage page(Place from, size_t limit);

 private:
  void begin();
  Place checked(Place place) const;
  void read_ahead(Position first, size_t limit);
  bool write_changes(ChangePage& page, const Committed& commit, size_t limit);
  bool is_void(const Committed& commit) const;

  History& history_;
  std::function<Snapshot()> snapshot_;
  Filter filter_;
  Style style_;
  std::unique_ptr<QueryContext> context_;
  std::optional<ChangeText> text_;  // once it has begun
  Position last_ = 0;
  size_t read_bytes_ = 0;
  Commits ahead_;  // read but not finished, by falling position
  QueryMemory memory_;
};

}  // namespace tablesalt
