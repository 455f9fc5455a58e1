#pragma once

#include <string_view>

#include "query/scan/scan.h"

namespace tablesalt {

// A scan that is taken one device's part of a batch at a time.
class DeviceRows {
 public:
  DeviceRows(const Reading& reading, Selection selection, Part part)
      : filter_{std::move(selection)}, scan_(reading, filter_, {.part = part}) {}
  DeviceRows(const DeviceRows&) = delete;
  DeviceRows& operator=(const DeviceRows&) = delete;

  // Whether there are rows left. Only then may the others be called.
  bool has_rows() {
    if (index_ == batch_.device_count() && !ended_) {
      batch_ = scan_.next().value_or(Batch());
      ended_ = batch_.empty();
      index_ = 0;
    }
    return !ended_;
  }

  const Batch& batch() const { return batch_; }
  std::string_view device() const { return batch_.device(index_); }
  Range rows() const { return batch_.rows_of(index_); }
  void advance() { ++index_; }

  void rest() { scan_.rest(); }

 private:
  Filter filter_;
  Scan scan_;
  Batch batch_;
  size_t index_ = 0;
  bool ended_ = false;
};

}  // namespace tablesalt
