#include "store/store.h"

#include <spdlog/spdlog.h>

#include "store/compaction/policy.h"
#include "store/recovery.h"

namespace tablesalt {
namespace {

TabletStatus status_of(const Tablet& tablet, const TabletLoad::Counts& events) {
  TabletStatus status{.events = events, .overlap = overlap_of(tablet)};
  for (const Generation& generation : tablet) {
    status.bytes += generation.bytes();
    status.runs += generation.runs.size();
    generation.for_each_file([&](const Run& run) { status.damaged_runs += run.damaged() ? 1 : 0; });
  }
  return status;
}

}  // namespace

Store::Store(StoreOptions options)
    : options_(std::move(options)),
      folder_(options_.disk, make_folder(options_.folder)),
      contents_(folder_, open_catalog(folder_, options_), options_),
      flusher_(folder_, recover(contents_, folder_, options_)),  // before any thread starts
      compactor_(std::in_place, options_, folder_, contents_),
      log_(options_.replica
               ? nullptr
               : std::make_unique<Log>(folder_, *snapshot().catalog, options_.change_retention)),
      committer_(options_, folder_, contents_, log_ ? &log_->segments : nullptr) {}

void Store::close() {
  compactor_.reset();
  try {
    flush();
    if (log_) {
      log_->segments.stop();
    }
    committer_.stop();
  } catch (const Error& error) {
    spdlog::warn("the next start will replay the log: {}", error.message());
  }
}

// It waits here and not in the committer, where writers would wait behind it without a deadline.
void Store::flush() {
  const Position wanted = snapshot().position;
  const auto done = [&](const Contents::State& state) {
    return state.snapshot.catalog->flushed >= wanted;
  };
  for (;;) {
    const auto state = contents_.wait([&](const Contents::State& now) {
      return done(now) || now.flush_failure || !now.snapshot.frozen;
    });
    if (done(state)) {
      return;
    }
    if (const auto error = state.flush_failure ? state.flush_failure : committer_.freeze()) {
      throw Error(*error);
    }
  }
}

void Store::compact(const std::atomic<bool>& abandoned) {
  flush();
  compactor_->compact_fully(abandoned);
}

StoreStatus Store::status() {
  const auto catalog = snapshot().catalog;
  StoreStatus status{{},
                     backlog_of(*catalog),
                     folder_.disk().free_bytes(folder_.path()),
                     committer_.active_bytes() + contents_.state().frozen_bytes};
  for (const TabletLoad::Counts& events : committer_.load().counts(wall_time())) {
    status.tablets.push_back(status_of(catalog->tablets[status.tablets.size()], events));
  }
  return status;
}

}  // namespace tablesalt
