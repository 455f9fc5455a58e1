#include "query/list/devices.h"

#include "base/json_text.h"
#include "query/output/csv.h"
#include "query/scan/column_names.h"
#include "query/scan/known_devices.h"
#include "query/scan/last_readings.h"

namespace tablesalt {
namespace {

// One item for each device of a source that `wants` picks.
template <typename Source, typename State>
class DeviceItems : public Items {
 public:
  DeviceItems(const Reading& reading, const ReadRequest& request)
      : style_(request.style), devices_(reading, request.resume.value_or(Key())) {}

  std::string_view name() const final { return "devices"; }

  size_t write(Bytes& out, size_t most, size_t bytes) final {
    size_t count = 0;
    for (const State* state = nullptr;
         count < most && out.size() < bytes && (state = devices_.next()) != nullptr;) {
      if (wants(*state)) {
        style_.begin_item(out);
        write_device(out, *state);
        style_.end_item(out);
        last_ = state->device;
        ++count;
      }
    }
    return count;
  }

  Key resume_key() const final { return KeyView{last_ + '\0'}; }
  void rest() final { devices_.rest(); }

 protected:
  virtual bool wants(const State& state) const = 0;
  virtual void write_device(Bytes& out, const State& state) = 0;

  Style style_;

 private:
  Source devices_;
  std::string last_;
};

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
        style_.append_time(out, reading.time);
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
        style_.append_time(cells.at(column), reading.time);
        append_csv(cells.at(column + 1), reading.value);
      }
    }
    cells.finish();
  }

  const Reading& reading_;
  const Filter& filter_;
  std::vector<std::string> csv_fields_;
};

class Devices final : public DeviceItems<KnownDevices, KnownDevices::Device> {
 public:
  Devices(const Reading& reading, const ReadRequest& request, Nanos silent_since)
      : DeviceItems(reading, request), reading_(reading), silent_since_(silent_since) {}

  void write_csv_header(Bytes& out) override {
    csv_labels_ = label_names(reading_);
    std::vector<std::string> columns = csv_labels_;
    for (std::string& column : columns) {
      column.insert(0, "labels.");
    }
    out.append("device,last_ts");
    end_csv_header(out, columns);
  }

 private:
  bool wants(const KnownDevices::Device& state) const override {
    return state.last_time.value_or(kDawn) <= silent_since_;
  }

  void write_device(Bytes& out, const KnownDevices::Device& state) override {
    if (style_.is_csv()) {
      write_csv(out, state);
      return;
    }
    out.append(R"({"device":)");
    append_json_string(out, state.device);
    out.append(R"(,"last_ts":)");
    if (state.last_time) {
      style_.append_time(out, *state.last_time);
    } else {
      out.append("null");
    }
    out.append(R"(,"labels":)");
    append_json(out, *state.labels);
    out.put('}');
  }

  void write_csv(Bytes& out, const KnownDevices::Device& state) {
    append_csv_text(out, state.device);
    CsvCells cells(out, 1 + csv_labels_.size());
    if (state.last_time) {
      style_.append_time(cells.at(0), *state.last_time);
    }
    for (const Label& label : *state.labels) {
      append_csv_text(cells.at(1 + index_of(csv_labels_, label.name)), label.value);
    }
    cells.finish();
  }

  const Reading& reading_;
  Nanos silent_since_;
  std::vector<std::string> csv_labels_;
};

class Fields final : public Items {
 public:
  Fields(const Reading& reading, const ReadRequest& request)
      : style_(request.style), names_(field_names(reading)) {}

  std::string_view name() const override { return "fields"; }
  void write_csv_header(Bytes& out) override { out.append("field\n"); }

  size_t write(Bytes& out, size_t most, size_t bytes) override {
    const size_t first = next_;
    for (; next_ < names_.size() && next_ - first < most && out.size() < bytes; ++next_) {
      style_.begin_item(out);
      (style_.is_csv() ? append_csv_text : append_json_string)(out, names_[next_]);
      style_.end_item(out);
    }
    return next_ - first;
  }

 private:
  Style style_;
  std::vector<std::string> names_;
  size_t next_ = 0;
};

template <typename T, typename... Extra>
Plan plan_of(Parameters& given, ReadRequest request, Extra... extra) {
  request.take_style(given);
  return {.request = std::move(request),
          .part = Part::summary,
          .open = [=](Reading& reading, const ReadRequest& taken) {
            return std::make_unique<T>(reading, taken, extra...);
          }};
}

}  // namespace

Plan plan_latest(Parameters& given, ReadRequest request) {
  request.take_page(given, "latest");
  request.take_devices_and_times(given);
  request.take_fields(given);
  request.take_conditions(given);
  return plan_of<Latest>(given, std::move(request));
}

Plan plan_devices(Parameters& given, ReadRequest request) {
  request.take_page(given, "devices");
  request.take_devices_and_times(given);
  request.filter.selection.fields = FieldSet::none();
  const auto silence = given.take_as<Nanos>("silent_for", parse_duration);
  const Nanos silent_since = silence ? saturate(__int128{request.now} - *silence) : kDusk;
  Plan plan = plan_of<Devices>(given, std::move(request), silent_since);
  plan.unbounded = true;  // it reads labels too
  return plan;
}

Plan plan_fields(Parameters& given, ReadRequest request) {
  request.take_devices_and_times(given);
  request.take_fields(given);
  return plan_of<Fields>(given, std::move(request));
}

}  // namespace tablesalt
