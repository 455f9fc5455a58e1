#pragma once

#include <spdlog/spdlog.h>

#include <future>
#include <stdexcept>
#include <thread>

#include "base/temp_dir.h"
#include "store/compaction/policy.h"
#include "store/store.h"
#include "tests/store/dice.h"
#include "tests/store/errors.h"
#include "tests/support/commit.h"
#include "tests/support/files.h"
#include "tests/support/scripted_disk.h"

namespace tablesalt::testing {

// Options under which a few hundred rows make several runs.
inline StoreOptions small_options(const Path& folder,
                                  std::shared_ptr<Disk> disk = std::make_shared<ScriptedDisk>()) {
  spdlog::set_level(spdlog::level::off);  // these tests cause thousands of faults on purpose
  return {.folder = folder,
          .tablets = 2,
          .write_patience = std::chrono::minutes(5),
          .window = {.rows_per_device = 8, .min_rows = 64, .max_rows = 256},
          .sweep_interval = std::chrono::hours(1),
          .disk = std::move(disk)};
}

inline std::future<std::optional<Error>> start_write(Store& store, const Events& events) {
  return start_write(store, mutation_of(events));
}

// Waits for what background threads must bring about. The limit only turns a hang into a failure.
inline void eventually(const std::function<bool()>& holds) {
  for (const auto deadline = Clock::now() + std::chrono::minutes(2); !holds();) {
    if (Clock::now() > deadline) {
      throw std::runtime_error("the store never reached the expected state");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

inline void await_compaction(const Store& store) {
  eventually([&] { return backlog_of(*store.snapshot().catalog) == 0 || store.refusal(); });
}

// A store in a temporary folder, with the rows that it has acknowledged.
class ScratchStore {
 public:
  TempDir temp;
  std::shared_ptr<ScriptedDisk> disk = std::make_shared<ScriptedDisk>();
  StoreOptions options = small_options(temp.path() / "data", disk);
  Rows acknowledged;

  // Opens it on first use, and after stop().
  Store& operator*() { return store_ ? *store_ : store_.emplace(options); }
  Store* operator->() { return &**this; }

  // Leaves the folder as a kill would, unless it was closed.
  void stop() { store_.reset(); }

  std::optional<Error> try_write(const Events& events) {
    auto error = start_write(**this, events).get();
    if (!error) {
      add(acknowledged, events);
    }
    return error;
  }

  void write(const Events& events) {
    commit(**this, mutation_of(events));
    add(acknowledged, events);
  }

  void erase(const Selection& selection) {
    commit(**this, Mutation::erase(selection));
    testing::erase(acknowledged, selection);
  }

  void write_and_flush(const Events& events) {
    write(events);
    store_->flush();
  }

  ::testing::AssertionResult has_all_rows() {
    return same_rows(acknowledged, scan((*this)->snapshot()));
  }

  // Whether the folder of runs holds just what the catalog lists.
  bool has_no_stray_runs() {
    size_t listed = 0;
    (*this)->snapshot().catalog->for_each_file([&](const Run&) { ++listed; });
    return list_folder(options.folder / "runs").size() == listed;
  }

 private:
  std::optional<Store> store_;
};

}  // namespace tablesalt::testing
