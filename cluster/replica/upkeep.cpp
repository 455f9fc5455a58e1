#include "cluster/replica/upkeep.h"

#include <spdlog/spdlog.h>

#include <ranges>

#include "base/thread_pool.h"

namespace tablesalt {
namespace {

constexpr std::chrono::seconds kPeriod(1);

// So that a flush does not cut off a reader of the change feed that keeps up.
constexpr Nanos kLeastRetention = 3 * kSecond;

}  // namespace

Upkeep::Upkeep(Membership& membership, Store& store, const Freshness& freshness, Nanos retention)
    : membership_(membership),
      store_(store),
      freshness_(freshness),
      retention_(std::max(retention, kLeastRetention)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Upkeep::run(const std::stop_token& stop) {
  name_thread("upkeep");
  Position known = 0;
  do {
    try {
      const Position flushed = store_.snapshot().catalog->flushed;
      // One that is stuck, as on a full disk, falls silent, or it would fill the stream for all.
      const Position applied = store_.snapshot().position;
      if (const bool ready = !freshness_.doubt();
          std::exchange(known, applied) != applied || ready) {
        membership_.directory.announce(flushed, ready);
      }
      membership_.directory.refresh();
      trim(flushed);
    } catch (const std::exception& error) {
      spdlog::debug("{}", error.what());  // Freshness tells of outages
    }
  } while (sleep_unless_stopped(kPeriod, stop));
}

void Upkeep::trim(Position flushed) {
  const ClusterOptions& options = membership_.options;
  const nats::Stream::State state = membership_.stream.state();
  // A stream smaller than a memtable would otherwise fill before any replica had flushed.
  if (state.bytes > options.stream_bytes / 2 &&
      flushed < state.first + (state.last - state.first) / 2) {
    store_.flush();
  }
  for (const Member& replica : membership_.directory.others_in(options.shard.index)) {
    flushed = std::min(flushed, replica.flushed);
  }
  const Nanos now = wall_time();
  if (flushed < state.first || now < next_trim_) {
    return;
  }
  const Position kept = first_written_since(now - retention_, state.first, flushed + 1);
  if (kept > state.first) {
    membership_.stream.remove_before(kept);
  }
  next_trim_ = now + retention_ / 100;  // the search reads whole messages
}

Position Upkeep::first_written_since(Nanos time, Position first, Position end) const {
  const auto positions = std::views::iota(first, end);
  return *std::ranges::partition_point(positions, [&](Position position) {
    return membership_.stream.entry_at(position).written < time;
  });
}

}  // namespace tablesalt
