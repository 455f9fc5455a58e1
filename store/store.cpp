#include "store/store.h"

#include <spdlog/spdlog.h>

#include "store/compaction/policy.h"
#include "store/labels/label_replay.h"
#include "store/log/log_reader.h"

namespace tablesalt {

Store::Store(StoreOptions options)
    : options_(std::move(options)),
      folder_(options_.disk, make_folder(options_.folder)),
      contents_(folder_, open_catalog(), options_),
      flusher_(folder_, recovered()),
      compactor_(std::in_place, options_, folder_, contents_),
      log_(options_.replica
               ? nullptr
               : std::make_unique<Log>(folder_, *snapshot().catalog, options_.change_retention)),
      committer_(options_, folder_, contents_, log_ ? &log_->segments : nullptr) {}

Catalog Store::open_catalog() {
  if (folder_.blank()) {
    folder_.create(options_.tablets.value_or(kDefaultTablets));
  }
  Catalog catalog = folder_.read_catalog();
  if (const size_t tablets = catalog.tablets.size();
      options_.tablets.value_or(tablets) != tablets) {
    throw Error(
        Code::bad_config,
        "{} was made with {} tablets, and that cannot change; leave out the setting tablets",
        folder_.path().string(), tablets);
  }
  if (catalog.replica && !options_.replica) {
    throw Error(Code::bad_config,
                "{} is a replica in a cluster; set nats and node, or see `tablesalt detach --help`",
                folder_.path().string());
  }
  return catalog;
}

Contents& Store::recovered() {
  const auto catalog = contents_.snapshot().catalog;
  if (options_.replica) {
    folder_.settle(*catalog, std::nullopt);
    return contents_;
  }
  size_t events = 0;
  LabelReplay labels(contents_);
  const LogEnd end = read_log(folder_.log(), catalog->epoch, catalog->flushed,
                              [&](Position position, const Mutation& mutation) {
                                contents_.active().apply(position, mutation);
                                labels.add(position, mutation);
                                events += mutation.events();
                              });
  labels.apply();
  folder_.settle(*catalog, end.segment);
  contents_.publish(end.last);
  if (events > 0) {
    spdlog::info("replayed {} events from the log", events);
  }
  if (end.torn_bytes > 0) {
    spdlog::warn("cut {} bytes of an unfinished write off the end of {}", end.torn_bytes,
                 end.segment.string());
  }
  return contents_;
}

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
    const Tablet& generations = catalog->tablets[status.tablets.size()];
    TabletStatus& tablet = status.tablets.emplace_back(TabletStatus{events});
    tablet.overlap = overlap_of(generations);
    for (const Generation& generation : generations) {
      tablet.bytes += generation.bytes();
      tablet.runs += generation.runs.size();
      generation.for_each_file(
          [&](const Run& run) { tablet.damaged_runs += run.damaged() ? 1 : 0; });
    }
  }
  return status;
}

}  // namespace tablesalt
