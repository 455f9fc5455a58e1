#include "store/write/flusher.h"

#include <spdlog/spdlog.h>

#include "store/memtable/memtable_source.h"
#include "store/run/run_writer.h"

namespace tablesalt {
namespace {

Merge frozen_rows(const Snapshot& snapshot, size_t tablet, const Mask& deletes) {
  auto everything = std::make_shared<const Selection>(Selection{.fields = FieldSet::stored()});
  Merge rows;
  rows.add(std::make_unique<MemtableSource>(snapshot.frozen, tablet, snapshot.position,
                                            std::move(everything), Part::rows,
                                            deletes.within(tablet, {}).tombstones),
           {});
  return rows;
}

}  // namespace

Flusher::Flusher(const DataFolder& folder, Contents& contents)
    : folder_(folder),
      contents_(contents),
      width_(std::min(usable_cores(), contents.snapshot().tablets())),
      helpers_("flush", width_ - 1),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Flusher::run(const std::stop_token& stop) {
  name_thread("flush");
  const auto has_work = [](const Contents::State& state) { return bool(state.snapshot.frozen); };
  while (!stop.stop_requested()) {
    try {
      if (const auto state = contents_.wait(has_work, Clock::time_point::max(), stop);
          has_work(state)) {
        flush(state);
      }
    } catch (const std::exception&) {
      if (!contents_.state().flush_failure) {
        spdlog::error("cannot flush: {}", Error::current().message());
      }
      contents_.update([](Contents::State& state) { state.flush_failure = Error::current(); });
      if (folder_.disk().failure()) {
        return;
      }
      sleep_unless_stopped(kPauseAfterFailure, stop);
    }
  }
}

void Flusher::flush(const Contents::State& state) {
  // The store as it was at the freeze.
  const Snapshot then{.catalog = state.snapshot.catalog,
                      .frozen = state.snapshot.frozen,
                      .position = state.frozen_last};
  const Mask deletes{then.frozen->tombstones(then.position)};
  const auto write = [&](Merge rows) {
    return write_run(folder_.runs(), std::move(rows), then.applied());
  };
  std::vector<std::shared_ptr<Run>> runs(then.catalog->all_tablets());
  helpers_.for_each(runs.size(), width_, [&](size_t tablet) {
    runs[tablet] = write(frozen_rows(then, tablet, deletes));
  });
  const bool same_registry = then.frozen->extent(then.registry_tablet()).span.empty();
  const auto registry = same_registry ? then.catalog->registry : write(then.scan_registry());
  contents_.commit([&](Catalog& catalog) {
    catalog.registry = registry;
    catalog.flushed = state.frozen_last;
    std::ranges::copy(deletes.tombstones, std::back_inserter(catalog.tombstones));
    for (size_t tablet = 0; tablet < runs.size(); ++tablet) {
      if (runs[tablet]) {
        catalog.tablet(tablet).push_back({.last = state.frozen_last, .runs = {runs[tablet]}});
      }
    }
  });
}

}  // namespace tablesalt
