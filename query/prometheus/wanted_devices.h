#pragma once

#include <optional>

#include "query/prometheus/device_rows.h"
#include "query/prometheus/selector.h"
#include "query/scan/labels.h"

namespace tablesalt {

// Exactly the devices that a selector wants, in order and a page at a time. They are found in the
// label index and the summaries, so that no matcher costs a read of other devices' history.
class WantedDevices {
 public:
  // `selection` is one that the selector has narrowed.
  WantedDevices(const Reading& reading, const Selector& selector, Selection selection);

  // The selection with the next devices, or nothing at the end.
  std::optional<Selection> next();

  void rest();

 private:
  bool wants(std::string_view device);
  std::vector<std::string> next_from_list();
  std::vector<std::string> next_from_summaries();

  const Selector& selector_;
  Selection selection_;
  QueryMemory memory_;
  std::optional<LabelReader> labels_;
  std::optional<DeviceRows> summaries_;  // unless the selection lists its devices
  size_t listed_ = 0;                    // of those, how many were tested
  std::string last_;                     // that was tested
  bool ended_ = false;
};

}  // namespace tablesalt
