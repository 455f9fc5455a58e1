#include "query/prometheus/device_metrics.h"

#include "base/json_text.h"
#include "query/scan/labels.h"
#include "query/scan/last_readings.h"

namespace tablesalt {
namespace {

constexpr std::string_view kLastSeenHead =
    "# HELP tablesalt_last_seen_timestamp_seconds The time of a device's latest event.\n"
    "# TYPE tablesalt_last_seen_timestamp_seconds gauge\n";
constexpr std::string_view kLatestHead =
    "# HELP tablesalt_latest The latest reading of a device's field.\n"
    "# TYPE tablesalt_latest gauge\n";

void append_label_value(Bytes& out, std::string_view text) {
  char* to = store_at(out.room(2 * text.size() + 2), '"');
  for (const char c : text) {
    if (c == '\\' || c == '"' || c == '\n') {
      *to++ = '\\';
    }
    *to++ = c == '\n' ? 'n' : c;
  }
  out.end_at(store_at(to, '"'));
}

void end_sample(Bytes& out, const Value& number) {
  char* const to = copy_to(out.room(kScalarRoom + 3), "} ");
  out.end_at(store_at(write_scalar(to, number.type, number.bits), '\n'));
}

// The format wants all lines of a metric together, so it goes through the devices twice.
class DeviceMetrics final : public WholeReply {
 public:
  explicit DeviceMetrics(const Reading& reading) : reading_(reading) {}

  size_t write(Bytes& out, size_t most, size_t bytes) override {
    size_t count = 0;
    while (count < most && out.size() < bytes && write_next(out)) {
      ++count;
    }
    return count;
  }

  void rest() override {
    devices_->rest();
    labels_->rest();
  }

 private:
  enum class Pass { none, last_seen, latest };

  bool write_next(Bytes& out) {
    const DeviceState* const state = devices_ ? devices_->next() : nullptr;
    if (state == nullptr) {
      return start_next_pass(out);
    }
    if (pass_ == Pass::last_seen) {
      start_sample(out, "tablesalt_last_seen_timestamp_seconds", state->device);
      end_sample(out, Value::decimal(floor_div(state->last_time, kMillisecond), 3));
    } else {
      write_latest(out, *state);
    }
    return true;
  }

  bool start_next_pass(Bytes& out) {
    if (pass_ == Pass::latest) {
      return false;
    }
    Selection selection = reading_.filter().selection;
    pass_ = pass_ == Pass::none ? Pass::last_seen : Pass::latest;
    if (pass_ == Pass::last_seen) {
      selection.fields = FieldSet::none();  // an event of any field shows that a device is alive
    }
    out.append(pass_ == Pass::last_seen ? kLastSeenHead : kLatestHead);
    devices_.emplace(reading_, std::move(selection), Key());
    labels_.emplace(reading_);
    return true;
  }

  void start_sample(Bytes& out, std::string_view metric, std::string_view device) {
    out.append(metric);
    out.append("{device=");
    append_label_value(out, device);
    for (const Label& label : labels_->of(device)) {
      out.put(',');
      out.append(label.name);
      out.put('=');
      append_label_value(out, label.value);
    }
  }

  void write_latest(Bytes& out, const DeviceState& state) {
    lead_.clear();
    start_sample(lead_, "tablesalt_latest", state.device);
    lead_.append(",field=");
    for (const LastReading& reading : state.readings) {
      if (const auto number = as_number(reading.value)) {
        out.append(lead_.view());
        append_label_value(out, reading.field);
        end_sample(out, *number);
      }
    }
  }

  const Reading& reading_;
  Pass pass_ = Pass::none;
  std::optional<LastReadings> devices_;
  std::optional<LabelReader> labels_;
  Bytes lead_;  // of each of a device's lines
};

}  // namespace

Plan plan_device_metrics(Parameters& given, ReadRequest request) {
  request.take_devices_and_times(given);
  request.take_fields(given);
  return {.request = std::move(request),
          .part = Part::summary,
          .open =
              [](Reading& reading, const ReadRequest& /*request*/) {
                return std::make_unique<DeviceMetrics>(reading);
              },
          .content_type = kMetricsText};
}

}  // namespace tablesalt
