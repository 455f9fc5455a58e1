#include "query/list/time_window.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>

namespace tablesalt {

bool TimeWindow::before(const Event& a, const Event& b) const {
  const auto order = std::pair(a.time, a.arrival) <=> std::pair(b.time, b.arrival);
  return bounds_.descending ? is_gt(order) : is_lt(order);
}

Range TimeWindow::rows_after_cursor(const Batch& batch, size_t device) const {
  const Range rows = batch.rows_of(device);
  if (!bounds_.after) {
    return rows;
  }
  // Among rows of the cursor's time, a lesser device's are all before it and a greater one's after.
  const Key& after = *bounds_.after;
  const auto order = batch.device(device) <=> after.device;
  const uint64_t own_seq = after.seq + (bounds_.descending ? 0 : 1);
  const size_t split = batch.first_row_from(rows, after.time,
                                            is_lt(order)   ? ~uint64_t{0}
                                            : is_gt(order) ? 0
                                                           : own_seq);
  return bounds_.descending ? Range{rows.begin, split} : Range{split, rows.end};
}

void TimeWindow::add(const Batch& batch, EventText& text) {
  text.set_batch(batch);
  for (size_t device = 0; device < batch.device_count(); ++device) {
    const Range rows = rows_after_cursor(batch, device);
    const std::string_view name = batch.device(device);
    // The device's best row first, so that the first one to lose ends its turn.
    for (size_t i = 0; i < rows.size(); ++i) {
      const size_t row = bounds_.descending ? rows.end - 1 - i : rows.begin + i;
      Event event{batch.times[row], arrivals_ + row, batch.seqs[row],
                  static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(name.size())};
      if (worst_ && before(*worst_, event)) {
        break;
      }
      if (i == 0) {
        text.set_device(device);
      }
      text_.append(name);
      text.write(text_, row);
      event.text_size = static_cast<uint32_t>(text_.size() - event.offset - name.size());
      events_.push_back(event);
      if (size() / 2 > bounds_.rows || (memory_bytes() > bounds_.bytes && size() > 1)) {
        keep_best(std::min(bounds_.rows, size() / 2));
      }
    }
  }
  arrivals_ += batch.size();
}

void TimeWindow::keep_best(size_t count) {
  const auto last = events_.begin() + static_cast<ptrdiff_t>(count) - 1;
  std::ranges::nth_element(events_, last,
                           [&](const Event& a, const Event& b) { return before(a, b); });
  worst_ = *last;
  events_.resize(count);
  Bytes kept;
  kept.reserve(text_.size());
  for (Event& event : events_) {
    const size_t offset = std::exchange(event.offset, static_cast<uint32_t>(kept.size()));
    kept.append(text_.view().substr(offset, event.device_size + event.text_size));
  }
  text_ = std::move(kept);
}

void TimeWindow::sort() {
  boost::sort::pdqsort(events_.begin(), events_.end(),
                       [&](const Event& a, const Event& b) { return before(a, b); });
}

std::string_view TimeWindow::text(size_t index) const {
  const Event& event = events_[index];
  return text_.view().substr(event.offset + event.device_size, event.text_size);
}

KeyView TimeWindow::key(size_t index) const {
  const Event& event = events_[index];
  return {text_.view().substr(event.offset, event.device_size), event.time, event.seq};
}

}  // namespace tablesalt
