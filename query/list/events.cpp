#include "query/list/events.h"

#include "query/list/event_text.h"
#include "query/list/events_by_time.h"

namespace tablesalt {
namespace {

// Events in the order that they are stored in.
class EventsByDevice final : public Items {
 public:
  EventsByDevice(const Reading& reading, const ReadRequest& request)
      : reading_(reading),
        scan_(reading, reading.filter(), {.from = request.resume.value_or(Key())}),
        text_(request.style) {}

  std::string_view name() const override { return "events"; }
  void write_csv_header(Bytes& out) override { text_.write_csv_header(out, reading_); }

  size_t write(Bytes& out, size_t most, size_t bytes) override {
    if (row_ == batch_.size() && !next_batch()) {
      return 0;
    }
    const size_t first = row_;
    for (; row_ < batch_.size() && row_ - first < most && out.size() < bytes; ++row_) {
      if (row_ == batch_.rows_of(device_).end) {
        text_.set_device(++device_);
      }
      text_.write(out, row_);
    }
    return row_ - first;
  }

  Key resume_key() const override { return batch_.key(device_, row_ - 1).successor(); }
  void rest() override { scan_.rest(); }

 private:
  bool next_batch() {
    auto batch = scan_.next();
    if (batch) {
      batch_ = std::move(*batch);
      text_.set_batch(batch_);
      text_.set_device(device_ = row_ = 0);
    }
    return batch.has_value();
  }

  const Reading& reading_;
  Scan scan_;
  EventText text_;
  Batch batch_;
  size_t device_ = 0;  // of the last row written
  size_t row_ = 0;     // the next
};

}  // namespace

Plan plan_events(Parameters& given, ReadRequest request) {
  constexpr std::array kListings = {"events", "events by time", "events by -time"};
  const size_t order = given.take_choice("order", {"device", "time", "-time"});
  request.take_page(given, kListings[order]);
  request.take_devices_and_times(given);
  request.take_fields(given);
  request.take_conditions(given);
  request.take_style(given);
  return {.request = std::move(request),
          .open = [order](Reading& reading, const ReadRequest& taken) -> std::unique_ptr<Items> {
            reading.forgo_labels();
            if (order == 0) {
              return std::make_unique<EventsByDevice>(reading, taken);
            }
            return std::make_unique<EventsByTime>(reading, taken, order == 2);
          }};
}

}  // namespace tablesalt
