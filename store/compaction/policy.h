#pragma once

#include <optional>
#include <span>

#include "store/catalog.h"
#include "store/options.h"

// What to compact, and when. Generations merge like the digits of a counter: four neighbours of one
// tier become one of the next. So their number, and the rewrites of any row, grow only with the
// logarithm of the flushes.
namespace tablesalt {

constexpr size_t kMergeWidth = 4;

// The most runs of one generation that may cover the same time.
constexpr size_t kMaxOverlap = 3;

// With this many neighbours of one tier, writers wait.
constexpr size_t kMaxBacklog = 3 * kMergeWidth;

bool is_damaged(const Generation& generation);

std::span<const Generation> generations_after(const Tablet& tablet, Position position);

// The newest neighbours that are due for a merge, or none. A damaged run's generation never is.
std::span<const Generation> pick_merge(std::span<const Generation> generations);

// The generations that are due for a merge.
size_t backlog_of(const Catalog& catalog);
bool is_behind(const Catalog& catalog);

// How many rows a run should hold, of data that has these totals.
uint64_t window_rows(const WindowSize& window, uint64_t rows, uint64_t devices, uint64_t bytes);

// Whether the runs are large enough, and far enough apart in time, to become one generation as they
// are. Data that arrives in time order soon is, and is then never rewritten again.
bool is_well_packed(std::span<const Generation> generations, const WindowSize& window);

// The most runs that cover any one time.
size_t overlap_of(std::span<const Generation> generations);

}  // namespace tablesalt
