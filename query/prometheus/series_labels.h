#pragma once

#include <string>
#include <string_view>

#include "query/prometheus/series_scan.h"

namespace tablesalt {

// Encodes the labels of one series after another, sorted by name, as the field 1 that both
// prometheus.TimeSeries and prometheus.ChunkedSeries have.
class SeriesLabels {
 public:
  // Valid until the next call.
  std::string_view encode(const Series& series);

 private:
  void start_device(const Series& series);

  std::string device_;
  Bytes encoded_;
  size_t field_at_ = 0;  // in encoded_
  Bytes after_field_;
};

}  // namespace tablesalt
