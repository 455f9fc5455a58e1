#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/scan/scan.h"
#include "store/labels/labels.h"

namespace tablesalt {

// Goes through devices' labels in the order of the devices. What it returns is valid until its next
// call.
class LabelReader {
 public:
  struct Labelled {
    std::string_view device;
    const Labels& labels;
  };

  // Of the reading's devices, or of fewer; with all their labels, or those named.
  explicit LabelReader(const Reading& reading)
      : LabelReader(reading, reading.filter().selection.devices) {}
  LabelReader(const Reading& reading, DeviceSet devices, FieldSet names = {});
  LabelReader(const LabelReader&) = delete;
  LabelReader& operator=(const LabelReader&) = delete;

  // A device's labels. No device that is asked for may be before the last.
  const Labels& of(std::string_view device);

  // The next device that has labels, or nothing at the end. `peek` stays at it.
  std::optional<Labelled> next();
  std::optional<Labelled> peek();

  // See Scan::rest.
  void rest() { scan_->rest(); }

 private:
  void start_at(std::string_view device);
  void read_batch();
  bool ends_before(std::string_view device) const;

  const Reading& reading_;
  Filter filter_;
  std::optional<Scan> scan_;
  bool ended_ = false;
  Batch batch_;
  std::vector<Labels> labels_;  // of each of its rows
  size_t row_ = 0;
  Labels none_;
};

// Those of `devices` that have all the labels, at a cost that follows the rarest of them. `devices`
// are the reading's or fewer, and `memory` comes to hold the result. A Reading does this for its
// filter's labels when it starts.
DeviceSet with_labels(const Reading& reading, DeviceSet devices, std::span<const Label> labels,
                      QueryMemory& memory);

}  // namespace tablesalt
