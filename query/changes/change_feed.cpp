#include "query/changes/change_feed.h"

#include <algorithm>

#include "base/limits.h"

namespace tablesalt {
namespace {

constexpr size_t kPieceBytes = 128 * KiB;
constexpr std::chrono::seconds kPieceTime(1);  // for a filter that lets little through

}  // namespace

ChangeFeed::ChangeFeed(std::vector<PageSource> sources, FeedCursor cursor, size_t limit)
    : sources_(std::move(sources)),
      cursor_(std::move(cursor)),
      limit_(limit),
      unfinished_(sources_.size()) {}

bool ChangeFeed::next(Bytes& out) {
  if (!std::exchange(begun_, true)) {
    begin(out);
  }
  const size_t bytes = out.size() + kPieceBytes;
  for (const auto deadline = Clock::now() + kPieceTime; !is_done();) {
    if (out.size() >= bytes || Clock::now() > deadline) {
      return true;
    }
    try {
      take_turn(out);
    } catch (const Error&) {
      if (!moved_) {
        throw;
      }
      break;
    }
  }
  out.append(fmt::format("],\"next\":\"{}\"}}\n", cursor_.encode()));
  return false;
}

// Even a shard that the limit leaves unread must have a real place in the cursor.
void ChangeFeed::begin(Bytes& out) {
  for (size_t shard = 0; shard < sources_.size(); ++shard) {
    if (Place& place = cursor_.places[shard]; place.epoch == 0) {
      place = sources_[shard](place, 0).next;
    }
  }
  out.append(R"({"changes":[)");
}

void ChangeFeed::take_turn(Bytes& out) {
  if (PageSource& source = sources_[cursor_.turn]) {
    Place& place = cursor_.places[cursor_.turn];
    const ChangePage page = source(place, std::max<size_t>((limit_ - changes_) / unfinished_, 1));
    out.append(page.text.view().substr(changes_ == 0 && page.changes > 0 ? 1 : 0));
    changes_ += page.changes;
    moved_ = moved_ || place != page.next;
    place = page.next;
    if (!page.more) {
      source = nullptr;
      --unfinished_;
    }
  }
  cursor_.turn = (cursor_.turn + 1) % sources_.size();
}

}  // namespace tablesalt
