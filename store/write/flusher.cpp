#include "store/write/flusher.h"

#include <spdlog/spdlog.h>

#include "store/memtable/memtable_source.h"
#include "store/run/run_writer.h"

namespace tablesalt {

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
      contents_.pause(stop);
    }
  }
}

void Flusher::flush(const Contents::State& state) {
  const auto everything =
      std::make_shared<const Selection>(Selection{.fields = FieldSet::stored()});
  std::vector<std::shared_ptr<Run>> runs(state.snapshot.catalog->all_tablets());
  const Mask deletes{state.snapshot.frozen->tombstones(state.frozen_last)};
  const Applied applied{.deletes = state.frozen_last};
  helpers_.for_each(runs.size(), width_, [&](size_t tablet) {
    Merge rows;
    rows.add(std::make_unique<MemtableSource>(state.snapshot.frozen, tablet, state.frozen_last,
                                              everything, Part::rows,
                                              deletes.within(tablet, {}).tombstones),
             {});
    runs[tablet] = write_run(folder_.runs(), std::move(rows), applied);
  });
  std::shared_ptr<Run> registry = state.snapshot.catalog->registry;
  if (!state.snapshot.frozen->extent(state.snapshot.frozen->registry_tablet()).span.empty()) {
    const Snapshot frozen{state.snapshot.catalog, state.snapshot.frozen, nullptr,
                          state.frozen_last};
    registry = write_run(folder_.runs(), frozen.scan_registry(), applied);
  }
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
