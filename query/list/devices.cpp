#include "query/list/devices.h"

#include "base/json_text.h"
#include "query/list/device_items.h"
#include "query/output/csv.h"
#include "query/scan/column_names.h"
#include "query/scan/known_devices.h"

namespace tablesalt {
namespace {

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

}  // namespace

Plan plan_devices(Parameters& given, ReadRequest request) {
  request.take_page(given, "devices");
  request.take_devices_and_times(given);
  request.filter.selection.fields = FieldSet::none();
  const auto silence = given.take_as<Nanos>("silent_for", parse_duration);
  const Nanos silent_since = silence ? saturate(__int128{request.now} - *silence) : kDusk;
  request.take_style(given);
  return {.request = std::move(request),
          .part = Part::summary,
          .unbounded = true,  // it reads labels too
          .open = [silent_since](Reading& reading, const ReadRequest& taken) {
            return std::make_unique<Devices>(reading, taken, silent_since);
          }};
}

}  // namespace tablesalt
