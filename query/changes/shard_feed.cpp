#include "query/changes/shard_feed.h"

#include <algorithm>

#include "query/changes/feed_cursor.h"
#include "query/scan/scan.h"

namespace tablesalt {
namespace {

constexpr size_t kPageBytes = 256 * KiB;
constexpr size_t kSmallChangeBytes = 64;

}  // namespace

ShardFeed::ShardFeed(History& history, std::function<Snapshot()> snapshot, Filter filter,
                     const Style& style, std::unique_ptr<QueryContext> context)
    : history_(history),
      snapshot_(std::move(snapshot)),
      filter_(std::move(filter)),
      style_(style),
      context_(std::move(context)),
      memory_(*context_) {}

ChangePage ShardFeed::page(Place from, size_t limit) {
  context_->restart_clock();
  context_->check();
  if (!text_) {
    begin();
  }
  ChangePage page{.next = checked(from)};
  read_ahead(page.next.position, limit);
  for (; !ahead_.empty() && write_changes(page, *ahead_.back(), limit); ahead_.pop_back()) {
    page.next = {page.next.epoch, page.next.position + 1};
  }
  page.more = page.next.position <= last_;
  size_t held_bytes = 0;
  for (const auto& commit : ahead_) {
    held_bytes += commit->mutation.bytes().size();
  }
  if (!memory_.hold_if_spare(held_bytes)) {
    ahead_.clear();
    memory_.count(0);
  }
  return page;
}

// Labels choose the devices that have them where this reply ends.
void ShardFeed::begin() {
  const Reading reading(snapshot_(), filter_, Part::summary, *context_);
  last_ = reading.snapshot().position;
  text_.emplace(reading.filter().selection.devices, history_.shard(), style_);
}

Place ShardFeed::checked(Place place) const {
  if (place == Place::oldest()) {
    return {history_.epoch(), std::min(history_.oldest(), last_ + 1)};
  }
  if (place == Place::now()) {
    return {history_.epoch(), last_ + 1};
  }
  if (place.epoch != history_.epoch() || place.position > last_ + 1) {
    throw foreign_cursor();
  }
  return place;
}

void ShardFeed::read_ahead(Position first, size_t limit) {
  if (ahead_.empty() || ahead_.back()->position != first) {
    // A filter may let nothing through, so a page that follows a short one reads more.
    read_bytes_ = std::min(
        std::max(std::min(limit, kPageBytes) * kSmallChangeBytes, 2 * read_bytes_), kPageBytes);
    ahead_ = history_.read(first, limit == 0 ? first - 1 : last_, read_bytes_);
    std::ranges::reverse(ahead_);
  }
}

// Returns whether it reached the mutation's end.
bool ShardFeed::write_changes(ChangePage& page, const Committed& commit, size_t limit) {
  const uint64_t end = is_void(commit) ? 0 : text_->set_commit(commit);
  for (uint64_t& index = page.next.index; index < end;) {
    if (page.changes == limit || page.text.size() >= kPageBytes) {
      return false;
    }
    page.changes += text_->write(page.text, index) ? 1 : 0;
  }
  return true;
}

bool ShardFeed::is_void(const Committed& commit) const {
  return commit.mutation.kind() == Mutation::Kind::labels && snapshot_().is_void(commit.position);
}

}  // namespace tablesalt
