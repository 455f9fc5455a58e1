#include "store/compaction/policy.h"

#include <algorithm>

namespace tablesalt {
namespace {

// Each stretch of sound neighbours of one tier that is wide enough to merge, the newest first. A
// slow merge can be overtaken and end up behind a higher tier. It then counts as one of that tier,
// or it would be stranded there and keep its neighbours apart for ever.
std::vector<std::span<const Generation>> due_merges(std::span<const Generation> generations) {
  std::vector<std::span<const Generation>> due;
  for (auto newest = generations.rbegin(); newest != generations.rend();) {
    const auto end = std::find_if(newest, generations.rend(), [&](const Generation& generation) {
      return generation.tier > newest->tier || is_damaged(generation);
    });
    if (static_cast<size_t>(end - newest) >= kMergeWidth) {
      due.emplace_back(end.base(), newest.base());
    }
    newest = std::max(end, newest + 1);
  }
  return due;
}

}  // namespace

bool is_damaged(const Generation& generation) {
  bool damaged = false;
  generation.for_each_file([&](const Run& run) { damaged = damaged || run.damaged(); });
  return damaged;
}

std::span<const Generation> generations_after(const Tablet& tablet, Position position) {
  return {std::ranges::upper_bound(tablet, position, {}, &Generation::last), tablet.end()};
}

std::span<const Generation> pick_merge(std::span<const Generation> generations) {
  const auto due = due_merges(generations);
  return due.empty() ? std::span<const Generation>() : due.front();
}

size_t backlog_of(const Catalog& catalog) {
  size_t generations = 0;
  for (size_t index = 0; index < catalog.all_tablets(); ++index) {
    for (const auto merge : due_merges(catalog.tablet(index))) {
      generations += merge.size();
    }
  }
  return generations;
}

bool is_behind(const Catalog& catalog) {
  const auto lags = [](const Tablet& tablet) {
    return std::ranges::any_of(due_merges(tablet),
                               [](auto merge) { return merge.size() >= kMaxBacklog; });
  };
  return std::ranges::any_of(catalog.tablets, lags) || lags(catalog.labels);
}

uint64_t window_rows(const WindowSize& window, uint64_t rows, uint64_t devices, uint64_t bytes) {
  const uint64_t wanted =
      std::clamp(window.rows_per_device * devices, window.min_rows, window.max_rows);
  return std::clamp<uint64_t>(window.max_bytes / (bytes / rows + 1), 1, wanted);
}

bool is_well_packed(std::span<const Generation> generations, const WindowSize& window) {
  size_t runs = 0;
  size_t small_runs = 0;
  for (const Generation& generation : generations) {
    for (const auto& run : generation.runs) {
      const RunInfo& info = run->info();
      ++runs;
      small_runs +=
          2 * info.rows < window_rows(window, info.rows, info.devices, info.seal.bytes) ? 1 : 0;
    }
  }
  // A few small ones, as a restart leaves, are not worth rewriting the rest.
  return small_runs <= runs / 4 && overlap_of(generations) <= kMaxOverlap;
}

size_t overlap_of(std::span<const Generation> generations) {
  std::vector<std::pair<Nanos, int>> edges;
  for (const Generation& generation : generations) {
    for (const auto& run : generation.runs) {
      edges.emplace_back(run->span().first, 1);
      edges.emplace_back(run->span().last + 1, -1);
    }
  }
  std::ranges::sort(edges);
  int depth = 0;
  int deepest = 0;
  for (const auto& [time, change] : edges) {
    deepest = std::max(deepest, depth += change);
  }
  return deepest;
}

}  // namespace tablesalt
