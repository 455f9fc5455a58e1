#include "store/compaction/sweeper.h"

#include <algorithm>

#include "store/compaction/policy.h"
#include "store/run/run_writer.h"
#include "store/snapshot/run_scan.h"

namespace tablesalt {
namespace {

// A run is rewritten once it has lost this part of its weight. A smaller loss waits for company,
// but no longer than the patience, nor once reads have too many tombstones to go through.
constexpr uint64_t kShare = 16;
constexpr std::chrono::hours kPatience(1);
constexpr size_t kMaxTombstones = 128;

constexpr size_t kWeighingsInStep = 16;

// Expiry takes a little more at every moment, so a run is weighed again only after a while.
bool is_time_to_weigh(TimeSpan span, Nanos last_weighed, Nanos now) {
  const Nanos pause = std::min(saturate(__int128{span.last} - span.first) / 64, kHour);
  return last_weighed < saturate(__int128{now} - pause);
}

}  // namespace

bool Sweeper::step(Position claimed, const Checkpoint& checkpoint) {
  Turn turn{.snapshot = contents_.snapshot().runs_only(), .checkpoint = checkpoint};
  turn.mask = turn.snapshot.mask_of(tablet_);
  const Tablet& all = turn.snapshot.catalog->tablets[tablet_];
  turn.generations = generations_after(all, claimed);
  forget_replaced(all);
  return !turn.mask.empty() && (drop_hidden_runs(turn) || weigh_some(turn) || rewrite_one(turn));
}

void Sweeper::forget_replaced(const Tablet& generations) {
  std::map<uint64_t, Loss> known = std::exchange(losses_, {});
  for (const Generation& generation : generations) {
    generation.for_each_file([&](const Run& run) { losses_.insert(known.extract(run.info().id)); });
  }
}

bool Sweeper::drop_hidden_runs(const Turn& turn) {
  std::map<uint64_t, std::shared_ptr<Run>> hidden;
  for (const Generation& generation : turn.generations) {
    for (const auto& run : generation.runs) {
      if (turn.mask.over(run->span(), run->applied()).hides_all({}, run->span())) {
        hidden[run->info().id] = nullptr;
      }
    }
  }
  if (!hidden.empty()) {
    replace(hidden);
  }
  return !hidden.empty();
}

bool Sweeper::weigh_some(const Turn& turn) {
  size_t weighed = 0;
  bool cleared = false;
  for (const Generation& generation : turn.generations) {
    generation.for_each_file([&](Run& run) {
      const Part part = &run == generation.summary.get() ? Part::summary : Part::rows;
      if (weighed == kWeighingsInStep || run.damaged() || !weigh(run, part, turn)) {
        return;
      }
      ++weighed;
      if (const Loss& loss = losses_[run.info().id]; loss.weight == 0) {
        run.set_applied(loss.weighed);
        cleared = true;
      }
    });
  }
  if (cleared) {
    replace({});
  }
  return weighed > 0;
}

// Adds to a file's loss what has been hidden since the last time, as far as it matters, and returns
// whether it had to read for that. A reading that is hidden twice over counts twice.
bool Sweeper::weigh(const Run& run, Part part, const Turn& turn) {
  const auto known = losses_.find(run.info().id);
  Loss loss = known != losses_.end() ? known->second : Loss{run.applied()};
  const Mask fresh = turn.mask.over(run.span(), loss.weighed);
  std::vector<Selection> places = fresh.expiry.since(loss.weighed.expiry, run.span());
  if (fresh.tombstones.empty() &&
      (places.empty() ||
       !is_time_to_weigh(run.span(), loss.weighed.expiry, turn.snapshot.applied().expiry))) {
    return false;
  }
  const auto add_weight = [&](Selection place, const Mask& mask) {
    if (place.fields.is_all()) {
      place.fields = FieldSet::stored();
    }
    const auto source = run.source(part, std::make_shared<const Selection>(std::move(place)));
    std::optional<Batch> batch;
    for (Key from; loss.weight * kShare <= run.info().weight && (batch = source->read(from));) {
      turn.checkpoint();
      loss.weight += batch->weight();
      loss.weight -= mask.apply(std::move(*batch)).weight();
    }
  };
  loss.found_at = loss.weight == 0 ? Clock::now() : loss.found_at;
  for (const Selection& place : places) {
    add_weight(place, {.expiry = fresh.expiry});
  }
  for (const auto& tombstone : fresh.tombstones) {
    add_weight(tombstone->selection, {{tombstone}});
  }
  loss.weighed = turn.snapshot.applied();
  losses_[run.info().id] = loss;
  return true;
}

bool Sweeper::is_due(const Run& run, const Turn& turn) const {
  const auto known = losses_.find(run.info().id);
  if (known == losses_.end() || known->second.weight == 0 || run.damaged()) {
    return false;
  }
  return known->second.weight * kShare > run.info().weight ||
         Clock::now() > known->second.found_at + kPatience ||
         turn.snapshot.catalog->tombstones.size() > kMaxTombstones;
}

// A summary that has lost any row sends readers to the runs, so it does not wait.
bool Sweeper::rewrite_one(const Turn& turn) {
  const auto rewrite = [&](const Run& file, Part part, const Generation& from) {
    Merge rows = merge_of({&from, 1}, part, turn.mask);
    replace({{file.info().id, write_run(folder_.runs(), std::move(rows), turn.snapshot.applied(),
                                        part, turn.checkpoint)}});
    return true;
  };
  for (const Generation& generation : turn.generations) {
    for (const auto& run : generation.runs) {
      if (is_due(*run, turn)) {
        return rewrite(*run, Part::rows, {.runs = {run}});
      }
    }
    const auto known =
        generation.summary ? losses_.find(generation.summary->info().id) : losses_.end();
    if (known != losses_.end() && known->second.weight > 0 && !is_damaged(generation)) {
      return rewrite(*generation.summary, Part::summary, {.runs = generation.runs});
    }
  }
  return false;
}

void Sweeper::replace(const std::map<uint64_t, std::shared_ptr<Run>>& files) {
  const auto substitute = [&](std::shared_ptr<Run>& file) {
    if (const auto found = file ? files.find(file->info().id) : files.end(); found != files.end()) {
      file = found->second;
    }
  };
  contents_.commit([&](Catalog& catalog) {
    Tablet& generations = catalog.tablets[tablet_];
    for (Generation& generation : generations) {
      std::ranges::for_each(generation.runs, substitute);
      substitute(generation.summary);
      std::erase(generation.runs, nullptr);
      if (generation.runs.size() <= 1) {
        generation.summary.reset();
      }
    }
    std::erase_if(generations,
                  [](const Generation& generation) { return generation.runs.empty(); });
  });
}

}  // namespace tablesalt
