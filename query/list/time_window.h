#pragma once

#include <optional>
#include <vector>

#include "query/list/event_text.h"

namespace tablesalt {

// Collects rows that come in key order, and keeps the text of those that are first by time, device
// and seq, or by the reverse of that: as many as are wanted and fit.
class TimeWindow {
 public:
  struct Bounds {
    bool descending = false;
    std::optional<Key> after;  // only rows that come later than this one
    size_t rows = 0;
    size_t bytes = 0;
  };

  TimeWindow() = default;
  explicit TimeWindow(Bounds bounds) : bounds_(std::move(bounds)) {}

  void add(const Batch& batch, EventText& text);
  void sort();

  size_t size() const { return events_.size(); }
  size_t memory_bytes() const { return text_.size() + events_.size() * sizeof(Event); }

  // Whether rows were left out for want of room.
  bool overflowed() const { return worst_.has_value(); }

  std::string_view text(size_t index) const;
  KeyView key(size_t index) const;

 private:
  struct Event {
    Nanos time;
    uint64_t arrival;  // so it orders by device and seq
    uint32_t seq;
    uint32_t offset;  // in text_, of the device and then the event's text
    uint32_t device_size;
    uint32_t text_size;
  };

  bool before(const Event& a, const Event& b) const;
  Range rows_after_cursor(const Batch& batch, size_t device) const;
  void keep_best(size_t count);

  Bounds bounds_;
  std::vector<Event> events_;
  Bytes text_;
  uint64_t arrivals_ = 0;
  std::optional<Event> worst_;  // of those kept, once some were not
};

}  // namespace tablesalt
