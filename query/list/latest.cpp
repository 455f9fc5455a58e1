#include "query/list/latest.h"

#include "base/json_text.h"
#include "query/list/device_items.h"
#include "query/output/csv.h"
#include "query/scan/column_names.h"
#include "query/scan/last_readings.h"

namespace tablesalt {
namespace {

class Latest final : public DeviceItems<LastReadings, DeviceState> {
 public:
  Latest(Reading& reading, const ReadRequest& request)
      : DeviceItems(reading, request), reading_(reading), filter_(reading.filter()) {
    reading.forgo_labels();
  }

  void write_csv_header(Bytes& out) override {
    csv_fields_ = field_names(reading_);
    std::vector<std::string> columns;
    for (const std::string& field : csv_fields_) {
      columns.insert(columns.end(), {field + ".ts", field + ".value"});
    }
    out.append("device");
    end_csv_header(out, columns);
  }

 private:
  bool shows(const LastReading& reading) const {
    return filter_.conditions.empty() || filter_.selection.fields.contains(reading.field);
  }

  // A device's readings mostly share one time.
  std::string_view text_of(Nanos time) {
    if (std::exchange(time_, time) != time) {
      time_text_.clear();
      style_.append_time(time_text_, time);
    }
    return time_text_.view();
  }

  bool wants(const DeviceState& state) const override {
    const auto is_met = [&](const Condition& condition) {
      const auto found = std::ranges::find(state.readings, condition.field(), &LastReading::field);
      return found != state.readings.end() && condition.matches(found->value);
    };
    return std::ranges::all_of(filter_.conditions, is_met) &&
           (filter_.selection.fields.is_all() ||
            std::ranges::any_of(state.readings,
                                [&](const auto& reading) { return shows(reading); }));
  }

  void write_device(Bytes& out, const DeviceState& state) override {
    if (style_.is_csv()) {
      write_csv(out, state);
      return;
    }
    out.append(R"({"device":)");
    append_json_string(out, state.device);
    out.append(R"(,"fields":{)");
    std::string_view separator;
    for (const LastReading& reading : state.readings) {
      if (shows(reading)) {
        out.append(std::exchange(separator, ","));
        append_json_string(out, reading.field);
        out.append(R"(:{"ts":)");
        out.append(text_of(reading.time));
        out.append(R"(,"value":)");
        append_json(out, reading.value);
        out.put('}');
      }
    }
    out.append("}}");
  }

  void write_csv(Bytes& out, const DeviceState& state) {
    append_csv_text(out, state.device);
    CsvCells cells(out, 2 * csv_fields_.size());
    for (const LastReading& reading : state.readings) {
      if (shows(reading)) {
        const size_t column = 2 * index_of(csv_fields_, reading.field);
        cells.at(column).append(text_of(reading.time));
        append_csv(cells.at(column + 1), reading.value);
      }
    }
    cells.finish();
  }

  const Reading& reading_;
  const Filter& filter_;
  std::vector<std::string> csv_fields_;
  std::optional<Nanos> time_;
  Bytes time_text_;
};

}  // namespace

Plan plan_latest(Parameters& given, ReadRequest request) {
  request.take_page(given, "latest");
  request.take_devices_and_times(given);
  request.take_fields(given);
  request.take_conditions(given);
  request.take_style(given);
  return {.request = std::move(request),
          .part = Part::summary,
          .open = [](Reading& reading, const ReadRequest& taken) {
            return std::make_unique<Latest>(reading, taken);
          }};
}

}  // namespace tablesalt
