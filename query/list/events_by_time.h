#pragma once

#include "query/list/time_window.h"
#include "query/read_request.h"

namespace tablesalt {

// Events by time, device and seq, or in the reverse of that. Rows are stored by device, so this
// scans one window of time after another and sorts each. It sizes the next window from the last.
class EventsByTime final : public Items {
 public:
  EventsByTime(const Reading& reading, const ReadRequest& request, bool descending);

  std::string_view name() const override { return "events"; }
  void write_csv_header(Bytes& out) override { text_.write_csv_header(out, reading_); }
  size_t write(Bytes& out, size_t most, size_t bytes) override;
  Key resume_key() const override { return window_.key(next_ - 1); }

 private:
  bool next_window();
  std::optional<TimeSpan> skip_empty_time();
  double first_width(TimeSpan nearest) const;
  size_t reserve_window();
  void count_window(size_t bytes);
  void move_past(const Key& last);

  const Reading& reading_;
  bool descending_;
  EventText text_;
  QueryMemory memory_;
  Filter remaining_;
  std::optional<Key> after_;
  size_t wanted_rows_;
  double width_ = 0;  // of the next window, in nanoseconds
  TimeWindow window_;
  size_t next_ = 0;
};

}  // namespace tablesalt
