#include "query/prometheus/series_labels.h"

#include "query/prometheus/wire.h"

namespace tablesalt {
namespace {

// To Prometheus an empty label is none, and must not be sent.
void append_label(Bytes& out, std::string_view name, std::string_view value) {
  if (!value.empty()) {
    wire::put_head(out, 1, wire::sized_bytes(name.size()) + wire::sized_bytes(value.size()));
    wire::put_text(out, 1, name);
    wire::put_text(out, 2, value);
  }
}

}  // namespace

std::string_view SeriesLabels::encode(const Series& series) {
  if (series.device != device_) {
    start_device(series);
  }
  encoded_.truncate(field_at_);
  append_label(encoded_, "field", series.field);
  encoded_.append(after_field_.view());
  return encoded_.view();
}

void SeriesLabels::start_device(const Series& series) {
  device_ = series.device;
  encoded_.clear();
  after_field_.clear();
  const auto append_between = [&](Bytes& out, std::string_view after, std::string_view before) {
    for (const Label& label : series.labels) {
      if (label.name > after && label.name < before) {
        append_label(out, label.name, label.value);
      }
    }
  };
  append_between(encoded_, "", "__name__");
  append_label(encoded_, "__name__", kReadingMetric);
  append_between(encoded_, "__name__", "device");
  append_label(encoded_, "device", device_);
  append_between(encoded_, "device", "field");
  field_at_ = encoded_.size();
  append_between(after_field_, "field", "\x7f");
}

}  // namespace tablesalt
