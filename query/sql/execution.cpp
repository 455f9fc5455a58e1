#include "query/sql/execution.h"

#include <re2/re2.h>

#include "query/sql/tables/table.h"

namespace tablesalt::sql {
namespace {

constexpr ptrdiff_t kHeapStep = 64 * KiB;
constexpr ptrdiff_t kSmallHeap = 512 * KiB;  // is never refused, so that small queries always run
constexpr auto kLongWork = std::chrono::seconds(1);

// Scans at work are outside the read budget, which is safe only while a query has few.
constexpr size_t kFewCursors = 4;

constexpr std::string_view kAdvice =
    "sort or group fewer rows, with conditions on device, ts or field, or add LIMIT; or group "
    "aggregates('1m') in place of readings";

// The word may also be in a string or a comment, which only costs speed.
bool has_cast(std::string_view text) {
  static const RE2 kCast(R"((?i)\bcast\b)", RE2::Latin1);
  return RE2::PartialMatch({text.data(), text.size()}, kCast);
}

}  // namespace

Execution::Execution(std::string_view text, Reading& reading, Nanos now)
    : reading_(reading),
      now_(now),
      may_cast_(has_cast(text)),
      visible_(reading.filter().selection.devices),
      detach_time_(Clock::now() + kLongWork),
      memory_(reading.context()) {}

void Execution::fail(Error error) {
  if (!failure_) {
    failure_ = std::move(error);
  }
}

void Execution::may_read(const Selection& selection, Part part) {
  reads_labels_ = reads_labels_ || part != Part::rows;
  if (!reach_) {
    reach_ = selection;
  }
  if (reach_->devices != selection.devices) {
    reach_->devices = visible_;
  }
  if (reach_->fields.is_none()) {
    reach_->fields = selection.fields;
  } else if (!selection.fields.is_none() && reach_->fields != selection.fields) {
    reach_->fields = {};
  }
  reach_->from = std::min(reach_->from, selection.from);
  reach_->to = std::max(reach_->to, selection.to);
  reach_part_ = part == Part::rows ? part : reach_part_;
}

void Execution::narrow_reading() {
  reading_.narrow(reach_.value_or(Selection{.devices = visible_, .to = kDawn}), reach_part_);
  if (!reads_labels_) {
    reading_.forgo_labels();
  }
}

void Execution::pulse() {
  if (failure_) {
    throw Error(*failure_);
  }
  reading_.context().check();
  if (Clock::now() > detach_time_) {
    detach_time_ = Clock::time_point::max();
    reading_.detach();
    rest();
  }
}

void Execution::note_read(TableCursor& cursor) {
  if (cursors_.size() > kFewCursors) {
    cursor.rest();
    memory_.hold(held_bytes_, "join fewer tables");
  }
}

void Execution::rest() {
  for (TableCursor* cursor : cursors_) {
    cursor->rest();
  }
}

// A function of long strings takes a while with no pulse, so large requests look at the clock too.
bool Execution::admit(size_t bytes) noexcept {
  const auto needed = heap_bytes_ + static_cast<ptrdiff_t>(bytes);
  if (needed <= held_bytes_ && bytes < kHeapStep / 4) {
    return true;
  }
  return attempt([&] {
    reading_.context().check();
    const ptrdiff_t wanted = std::max<ptrdiff_t>(needed, 0) + kHeapStep;
    if (wanted <= kSmallHeap) {
      memory_.count(wanted);
    } else {
      memory_.hold(wanted, kAdvice);
    }
    held_bytes_ = wanted;
  });
}

}  // namespace tablesalt::sql
