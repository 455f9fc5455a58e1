#include "query/list/events_by_time.h"

#include <algorithm>

namespace tablesalt {
namespace {

constexpr size_t kMinWindowBytes = 1 * MiB;
constexpr size_t kMaxWindowBytes = 48 * MiB;
constexpr size_t kFirstWindowRows = 65'536;
constexpr double kFirstWindowShare = 1.0 / 64;  // of a memtable's span
constexpr double kPageMargin = 1.3;
constexpr double kMaxGrowth = 16;

}  // namespace

EventsByTime::EventsByTime(const Reading& reading, const ReadRequest& request, bool descending)
    : reading_(reading),
      descending_(descending),
      text_(request.style),
      memory_(reading.context()),
      remaining_(reading.filter()),
      wanted_rows_(request.limit == kNoLimit ? kNoLimit : request.limit + 1) {
  if (request.resume) {
    move_past(*request.resume);
  }
}

size_t EventsByTime::write(Bytes& out, size_t most, size_t bytes) {
  while (next_ == window_.size()) {
    if (!next_window()) {
      return 0;
    }
  }
  const size_t first = next_;
  while (next_ < window_.size() && next_ - first < most && out.size() < bytes) {
    out.append(window_.text(next_++));
  }
  return next_ - first;
}

bool EventsByTime::next_window() {
  const auto nearest = skip_empty_time();
  if (!nearest) {
    return false;
  }
  Selection& remaining = remaining_.selection;
  if (width_ == 0) {
    width_ = first_width(*nearest);
  }
  const auto width = static_cast<__int128>(width_ = std::clamp(width_, 1.0, 0x1p64));
  Filter part = remaining_;
  if (descending_) {
    part.selection.from = std::max(remaining.from, saturate(remaining.to - width));
  } else {
    part.selection.to = std::min(remaining.to, saturate(remaining.from + width));
  }

  const size_t bytes = reserve_window();
  window_ = TimeWindow({descending_, after_, wanted_rows_, bytes});
  next_ = 0;
  for (Scan scan(reading_, part); const auto batch = scan.next();) {
    window_.add(*batch, text_);
  }
  window_.sort();
  count_window(std::min(window_.memory_bytes(), bytes));

  if (window_.overflowed()) {
    const KeyView last = window_.key(window_.size() - 1);
    width_ = std::abs(static_cast<double>(__int128{last.time} - window_.key(0).time));
    width_ = std::max(width_, 1.0);
    move_past(last);
    return true;
  }
  const double fullness =
      std::max(static_cast<double>(window_.memory_bytes()) / static_cast<double>(bytes),
               static_cast<double>(window_.size()) / 2 / static_cast<double>(wanted_rows_));
  width_ *= 0.8 / std::max(fullness, 0.8 / kMaxGrowth);
  (descending_ ? remaining.to : remaining.from) =
      descending_ ? part.selection.from : part.selection.to;
  return true;
}

// Moves the near end of what remains to the nearest memtable or run. Gives the span of that one, or
// nothing if none is left.
std::optional<TimeSpan> EventsByTime::skip_empty_time() {
  Selection& remaining = remaining_.selection;
  const std::vector<Extent> extents = reading_.extents(remaining);
  if (remaining.from >= remaining.to || extents.empty()) {
    return std::nullopt;
  }
  const TimeSpan nearest =
      std::ranges::min(extents, [&](const Extent& a, const Extent& b) {
        return descending_ ? a.span.last > b.span.last : a.span.first < b.span.first;
      }).span;
  if (descending_) {
    remaining.to = std::min(remaining.to, nearest.last + 1);
  } else {
    remaining.from = std::max(remaining.from, nearest.first);
  }
  return nearest;
}

// A block with no row in the window costs only its keys, so a page's window is little more than the
// page, by how densely the runs there are filled.
double EventsByTime::first_width(TimeSpan nearest) const {
  const Selection& remaining = remaining_.selection;
  const Snapshot& snapshot = reading_.snapshot();
  const auto span = static_cast<double>(__int128{nearest.last} - nearest.first + 1);
  if (snapshot.is_quick(remaining, Part::rows)) {
    return 2 * span;
  }
  const uint64_t rows = snapshot.stored_rows({remaining.devices, nearest.first, nearest.last + 1});
  const double wanted = kPageMargin * static_cast<double>(std::min(wanted_rows_, kFirstWindowRows));
  return span * (rows == 0 ? kFirstWindowShare : wanted / static_cast<double>(rows));
}

size_t EventsByTime::reserve_window() {
  for (size_t bytes = kMaxWindowBytes; bytes > kMinWindowBytes; bytes /= 2) {
    if (bytes <= reading_.context().memory_share() / 2 && memory_.hold_if_spare(bytes)) {
      return bytes;
    }
  }
  count_window(kMinWindowBytes);
  return kMinWindowBytes;
}

// A page's window is gone before the client is waited for. A small one goes uncounted, so that the
// last few events can be read even while others hold all the memory.
void EventsByTime::count_window(size_t bytes) {
  memory_.hold(wanted_rows_ != kNoLimit && bytes <= kMinWindowBytes ? 0 : bytes,
               "use order=device");
}

void EventsByTime::move_past(const Key& last) {
  Selection& remaining = remaining_.selection;
  if (descending_) {
    remaining.to = std::min(remaining.to, saturate(__int128{last.time} + 1));
  } else {
    remaining.from = std::max(remaining.from, last.time);
  }
  after_ = last;
}

}  // namespace tablesalt
