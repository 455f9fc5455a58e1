#include "store/store.h"

#include <deque>

#include "tests/store/scratch_store.h"

namespace tablesalt::testing {
namespace {

// A snapshot, and what it must give for a selection however long it is kept.
struct Held {
  Snapshot snapshot;
  Selection selection;
  Rows rows;
};

// Does random things to a store and to a map, and compares them.
class Exercise {
 public:
  Exercise(uint64_t seed, size_t devices, size_t most_events)
      : dice_(seed, devices), most_events_(most_events) {
    store_.options.tablets = 1 + dice_.below(3);
    store_.options.memtable_bytes = most_events * (20 + dice_.below(200));
    store_.options.window.max_rows = 4 * most_events;
  }

  Exercise& with_deletes() {
    deletes_ = true;
    store_.options.sweep_interval = std::chrono::milliseconds(dice_.one_in(2) ? 20 : 100'000);
    return *this;
  }

  Exercise& with_expiry() {
    const auto age = [&] {
      return dice_.one_in(4) ? std::nullopt
                             : std::optional<Nanos>((1 + dice_.below(80)) * kMillisecond);
    };
    store_.options.retention = {
        age(), {family_of("gps.lat", age()), family_of("gps.*", age()), family_of("a", age())}};
    store_.options.clock = [this] { return now_.load(); };
    return *this;
  }

  void run(int steps) {
    for (int step = 0; step < steps && !::testing::Test::HasFailure(); ++step) {
      SCOPED_TRACE(fmt::format("step {}", step));
      store_.write(next_events());
      expire(store_.acknowledged, store_.options.retention, now_);
      if (deletes_ && dice_.one_in(3)) {
        store_.erase(next_delete());
      }
      disturb();
      compare(store_->snapshot(), store_.acknowledged, dice_.selection());
      if (!held_.empty() && dice_.one_in(3)) {
        const Held& held = held_[dice_.below(held_.size())];
        Selection narrower = held.selection;
        narrower.fields = dice_.one_in(3) ? FieldSet::none() : narrower.fields;
        compare(held.snapshot, held.rows, narrower);
      }
    }
    reopen();
    EXPECT_TRUE(store_.has_all_rows());
  }

 private:
  // Mostly a window that moves on in time, so that some runs do not overlap; else late data.
  Events next_events() {
    Events events = dice_.events(dice_.below(most_events_));
    if (!dice_.one_in(4)) {
      now_ += 2 * kMillisecond;
      for (auto& [key, cells] : events) {
        key.time = now_ + key.time % (4 * kMillisecond);
      }
    }
    return events;
  }

  // Mostly of a short time, so that rows remain, and often of the last ones.
  Selection next_delete() {
    Selection selection = dice_.selection();
    if (!dice_.one_in(8)) {
      selection.from = dice_.one_in(2) ? now_ - static_cast<Nanos>(dice_.below(20)) * kMillisecond
                                       : dice_.time();
      selection.to = selection.from + static_cast<Nanos>(dice_.below(20)) * kMillisecond;
    }
    return selection;
  }

  void disturb() {
    const size_t choice = dice_.below(40);
    if (choice < 6) {
      store_->flush();
    } else if (choice < 12) {
      hold();
    } else if (choice == 12) {
      store_->compact();
    } else if (choice == 13) {
      reopen();
    } else if (choice == 14) {
      store_->close();
      reopen();
    }
  }

  void hold() {
    Held held{store_->snapshot(), dice_.one_in(2) ? dice_.selection() : Selection()};
    held.rows = selected(store_.acknowledged, held.selection);
    if (dice_.one_in(2)) {
      held.snapshot = held.snapshot.detached(held.selection);
      EXPECT_FALSE(held.snapshot.active || held.snapshot.frozen);
    }
    held_.push_back(std::move(held));
    if (held_.size() > 4) {
      held_.pop_front();
    }
  }

  void reopen() {
    held_.clear();
    store_.stop();
  }

  void compare(const Snapshot& snapshot, const Rows& rows, const Selection& selection) {
    const RowKey from = dice_.one_in(3) ? dice_.key() : RowKey();
    ScanOptions options{.from = from.view()};
    Rows expected = selected(rows, selection, from.view());
    if (dice_.one_in(5)) {
      options.tablet = dice_.below(snapshot.tablets());
      std::erase_if(expected, [&](const auto& row) {
        return salt_of(row.first.device, snapshot.tablets()) != options.tablet;
      });
    }
    const auto meaningful = [&](Rows found) {
      if (!selection.fields.is_all() && !selection.fields.is_none()) {
        std::erase_if(found, [](const auto& row) { return row.second.empty(); });
      }
      return found;
    };
    expected = meaningful(std::move(expected));
    EXPECT_TRUE(same_rows(expected, meaningful(scan(snapshot, selection, options))));
    options.part = Part::summary;
    EXPECT_TRUE(same_rows(last_readings(expected),
                          last_readings(meaningful(scan(snapshot, selection, options)))));
  }

  Dice dice_;
  size_t most_events_;
  bool deletes_ = false;
  std::atomic<Nanos> now_ = 0;
  ScratchStore store_;
  std::deque<Held> held_;
};

using StoreProperty = Seeded;
INSTANTIATE_TEST_SUITE_P(Seeds, StoreProperty, ::testing::Range(0, 4));

TEST_P(StoreProperty, AgreesWithAMapThroughManySmallRuns) { Exercise(GetParam(), 12, 40).run(250); }

TEST_P(StoreProperty, AgreesWithAMapThroughRunsOfSeveralBlocks) {
  Exercise(GetParam(), GetParam() % 2 == 0 ? 200 : 6000, 5000).run(12);
}

TEST_P(StoreProperty, AgreesWithAMapThroughDeletes) {
  Exercise(GetParam(), 12, 40).with_deletes().run(250);
}

TEST_P(StoreProperty, AgreesWithAMapThroughDeletesAndExpiry) {
  Exercise(GetParam(), 12, 40).with_deletes().with_expiry().run(250);
}

TEST_P(StoreProperty, AgreesWithAMapThroughDeletesInRunsOfSeveralBlocks) {
  Exercise(GetParam(), GetParam() % 2 == 0 ? 200 : 12'000, 5000).with_deletes().run(12);
}

TEST(Store, LateEventDoesNotReplaceLatest) {
  const Cells latest{{"temp", Value::decimal(2, 0)}};
  ScratchStore store;
  store.write_and_flush({{{"d", 20}, latest}});
  store.write({{{"d", 10}, {{"temp", Value::decimal(1, 0)}}}});
  const Rows summary = scan(store->snapshot(), {}, {.part = Part::summary});
  EXPECT_TRUE(same_rows({{{"d", 20}, latest}}, last_readings(summary)));
}

TEST(Store, SummaryOfALongHistoryIsAFewRows) {
  ScratchStore store;
  Events events{{{"d", -1}, {{"firmware", Value::string("1.0")}}}};
  for (Nanos time = 0; time < 3 * Nanos{kBatchRows}; ++time) {
    events.push_back({{"d", time}, {{"temp", Value::decimal(time, 1)}}});
  }
  store.write_and_flush(events);
  store.write(Events(1, events.back()));
  store->compact();
  const Rows summary = scan(store->snapshot(), {}, {.part = Part::summary});
  EXPECT_LE(summary.size(), 4U);
  EXPECT_TRUE(same_rows(last_readings(store.acknowledged), last_readings(summary)));
}

TEST(Store, RowsOfMegabytesSurviveReplayFlushAndCompaction) {
  ScratchStore store;
  Dice dice(1);
  for (Nanos time = 0; time < 2; ++time) {
    Cells cells;
    for (int field = 0; field < 80; ++field) {
      cells[std::to_string(field)] = Value::string(dice.bytes(kMaxTextBytes));
    }
    store.write({{{"d", time}, cells}});
    store.stop();
    store->flush();
  }
  store->compact();
  EXPECT_TRUE(store.has_all_rows());
}

TEST(Store, CloseLeavesNothingToReplay) {
  ScratchStore store;
  Dice dice(1);
  store.write_and_flush(dice.events(10));
  store.write(dice.events(10));
  store->close();
  store.stop();
  const std::vector<Segment> segments = list_segments(store.options.folder / "log");
  ASSERT_EQ(segments.size(), 1U);
  EXPECT_EQ(read_file(segments.front().path), empty_segment().view());
  EXPECT_TRUE(store.has_all_rows());
}

TEST(Store, NumberOfTabletsCannotChange) {
  ScratchStore store;
  store->close();
  store.stop();
  store.options.tablets = 3;
  EXPECT_TRUE(is_error(error_of([&] { *store; }), Code::bad_config, "2 tablets"));
  store.options.tablets.reset();
  EXPECT_EQ(store->snapshot().tablets(), 2U);
}

TEST(Store, SecondOpenerIsRefusedUntilTheFirstIsGone) {
  ScratchStore store;
  store.write(Dice(1).events(10));
  EXPECT_TRUE(is_error(error_of([&] { Store{store.options}; }), Code::io_error, "in use"));
  store.stop();
  EXPECT_TRUE(store.has_all_rows());
}

constexpr Nanos kRequests = 150;
constexpr size_t kWriters = 3;

// A request has rows in several tablets, and overwrites one row of the writer's earlier requests.
Events request_of(size_t writer, Nanos number) {
  Events events;
  for (int device = 0; device < 4; ++device) {
    events.push_back({{fmt::format("{}/{}", writer, device), device == 0 ? 0 : number},
                      {{"request", Value::decimal(number, 0)}}});
  }
  return events;
}

void expect_whole_requests(const Store& store, size_t writer, Nanos acknowledged) {
  Selection selection;
  selection.devices.narrow_to_prefix(fmt::format("{}/", writer));
  const Rows rows = scan(store.snapshot(), selection);
  const Nanos seen = rows.empty() ? 0 : rows.begin()->second.at("request").bits;
  Rows expected;
  for (Nanos number = 1; number <= std::max(seen, acknowledged); ++number) {
    add(expected, request_of(writer, number));
  }
  EXPECT_TRUE(same_rows(expected, rows));
}

TEST(Store, ConcurrentReadersSeeEveryAcknowledgedRequestAndNoPartOfAnother) {
  ScratchStore scratch;
  scratch.options.memtable_bytes = 4 * KiB;
  Store& store = *scratch;
  std::array<std::atomic<Nanos>, kWriters> acknowledged{};
  std::vector<std::jthread> others;
  std::vector<std::jthread> writers;
  for (size_t writer = 0; writer < kWriters; ++writer) {
    others.emplace_back([&, writer](const std::stop_token& stop) {
      while (!stop.stop_requested() && !HasFailure()) {
        expect_whole_requests(store, writer, acknowledged[writer]);
      }
    });
    writers.emplace_back([&, writer] {
      for (Nanos number = 1; number <= kRequests; ++number) {
        ASSERT_FALSE(start_write(store, request_of(writer, number)).get());
        acknowledged[writer] = number;
        if (number % 50 == 0) {
          store.compact();
          EXPECT_GT(store.status().tablets.front().runs, 0U);
        }
      }
    });
  }
  writers.clear();
  others.clear();
  scratch.stop();
  for (size_t writer = 0; writer < kWriters; ++writer) {
    expect_whole_requests(*scratch, writer, kRequests);
  }
}

}  // namespace
}  // namespace tablesalt::testing
