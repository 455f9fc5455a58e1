#include "store/compaction/compaction.h"

#include <algorithm>

#include "store/compaction/policy.h"
#include "store/labels/live_rows.h"
#include "store/run/run_writer.h"
#include "store/snapshot/run_scan.h"

namespace tablesalt {
namespace {

// If an older run had the key of a reading that max_versions removes, its value would come back.
bool overlaps_older_run(const Tablet& tablet, std::span<const Generation> inputs) {
  TimeSpan span;
  for (const Generation& input : inputs) {
    span.cover(input.span());
  }
  const Selection times{.from = span.first, .to = span.last + 1};
  return std::ranges::any_of(tablet, [&](const Generation& other) {
    return other.last < inputs.front().last &&
           std::ranges::any_of(
               other.runs, [&](const auto& run) { return times.overlaps(run->span()); });
  });
}

struct Totals {
  uint64_t rows = 0;
  uint64_t bytes = 0;
  uint64_t most_devices = 0;
};

Totals totals_of(std::span<const Generation> generations) {
  Totals totals;
  for (const Generation& generation : generations) {
    totals.bytes += generation.bytes();
    for (const auto& run : generation.runs) {
      totals.rows += run->info().rows;
      totals.most_devices = std::max(totals.most_devices, run->info().devices);
    }
  }
  return totals;
}

uint64_t windows_for(const WindowSize& window, uint64_t rows, uint64_t devices, uint64_t bytes) {
  const uint64_t each = window_rows(window, rows, devices, bytes);
  return std::max<uint64_t>((rows + each / 2) / each, 1);
}

struct Survey {
  KeyCount count;
  std::vector<Nanos> times;  // of about one row in every `stride`, sorted
};

Survey survey(Merge keys, uint64_t stride, const Checkpoint& checkpoint) {
  Survey found;
  uint64_t next_sample = 0;
  while (const auto batch = keys.next()) {
    checkpoint();
    const uint64_t first = found.count.rows();
    found.count.add(*batch);
    while (next_sample < found.count.rows()) {
      found.times.push_back(batch->times[next_sample - first]);
      // Uneven steps, so that the sample cannot fall in step with the rows of each device.
      next_sample += 1 + stable_hash(std::to_string(next_sample)) % (2 * stride - 1);
    }
  }
  std::ranges::sort(found.times);
  return found;
}

}  // namespace

Compaction::Compaction(std::shared_ptr<RunFolder> folder, const Snapshot& snapshot, size_t tablet,
                       std::span<const Generation> inputs, WindowSize window, bool rewrite)
    : folder_(std::move(folder)),
      inputs_(inputs.begin(), inputs.end()),
      tablet_(tablet),
      window_(window),
      rewrite_(rewrite),
      mask_(snapshot.runs_only().mask_of(tablet)),
      applied_(snapshot.runs_only().applied()),
      uncounted_(snapshot.mask_of(tablet)),
      started_at_(snapshot.position),
      drops_removed_labels_(tablet == snapshot.label_tablet() &&
                            inputs.front().last == snapshot.catalog->labels.front().last) {
  output_.tier = std::ranges::max(inputs_, {}, &Generation::tier).tier + (rewrite ? 0 : 1);
  output_.last = inputs_.back().last;
  if (mask_.expiry.rules() && !overlaps_older_run(snapshot.catalog->tablet(tablet), inputs)) {
    limited_fields_ = Surplus::limited_fields(*mask_.expiry.rules());
  }
}

bool Compaction::step(const Checkpoint& checkpoint) {
  if (!std::exchange(planned_, true)) {
    plan(checkpoint);
  }
  if (cuts_.size() > 1) {
    Merge rows = merge_of(inputs_, Part::rows, mask_,
                          {.from = cuts_[0], .to = cuts_[1], .fields = FieldSet::stored()});
    rows =
        drops_removed_labels_ ? live_label_rows(std::move(rows)) : surplus_.trim(std::move(rows));
    if (auto run = write_run(folder_, std::move(rows), applied_, Part::rows, checkpoint)) {
      output_.runs.push_back(std::move(run));
    }
    cuts_.pop_front();
  }
  if (cuts_.size() > 1) {
    return false;
  }
  if (output_.runs.size() > 1) {
    // The inputs have fewer summaries to merge, but those may hold readings of the surplus.
    Merge rows = merge_of(surplus_.empty() ? std::span(inputs_) : std::span(&output_, 1),
                          Part::summary, mask_);
    output_.summary = write_run(folder_, std::move(rows), applied_, Part::summary, checkpoint);
  }
  return true;
}

void Compaction::plan(const Checkpoint& checkpoint) {
  if (!limited_fields_.is_none()) {
    surplus_ = Surplus(merge_of(inputs_, Part::rows, uncounted_, {.fields = limited_fields_}),
                       *mask_.expiry.rules(), checkpoint);
  }
  if (rewrite_ || !surplus_.empty() || !is_well_packed(inputs_, window_)) {
    plan_windows(checkpoint);
    return;
  }
  for (const Generation& input : inputs_) {
    output_.runs.insert(output_.runs.end(), input.runs.begin(), input.runs.end());
  }
}

// Cuts fall by the amount of data and not by the calendar, so that a short time reads about the
// same however long the history, and a slow sensor's years still pack well.
void Compaction::plan_windows(const Checkpoint& checkpoint) {
  const Totals totals = totals_of(inputs_);
  if (folder_->disk().free_bytes(folder_->path()) < totals.bytes) {
    throw Error(Code::disk_full, "the disk is full: compaction needs {} MiB free",
                totals.bytes / MiB + 1);
  }
  cuts_ = {kDawn};
  const uint64_t most = windows_for(window_, totals.rows, totals.most_devices, totals.bytes);
  if (most > 1) {
    constexpr uint64_t kSamplesPerWindow = 1024;
    const auto [count, times] =
        survey(merge_of(inputs_, Part::rows, mask_, {.fields = FieldSet::none()}),
               totals.rows / most / kSamplesPerWindow + 1, checkpoint);
    const uint64_t windows =
        times.empty() ? 1 : windows_for(window_, count.rows(), count.devices(), totals.bytes);
    for (uint64_t i = 1; i < windows; ++i) {
      cuts_.push_back(times[i * times.size() / windows]);
    }
  }
  cuts_.push_back(kDusk);
}

bool Compaction::has_miscounted(const Snapshot& now) const {
  return std::ranges::any_of(now.mask_of(tablet_).tombstones, [&](const auto& tombstone) {
    return tombstone->position > started_at_ && surplus_.counts_on(tombstone->selection);
  });
}

void Compaction::start_over() {
  limited_fields_ = FieldSet::none();
  surplus_ = {};
  planned_ = false;
  cuts_.clear();
  output_ = {.tier = output_.tier, .last = output_.last};
}

void Compaction::install(Tablet& tablet) const {
  const auto first = std::ranges::find(tablet, inputs_.front().last, &Generation::last);
  *first = output_;
  tablet.erase(output_.runs.empty() ? first : first + 1,
               first + static_cast<ptrdiff_t>(inputs_.size()));
}

}  // namespace tablesalt
