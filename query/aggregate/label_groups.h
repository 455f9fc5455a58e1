#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"
#include "query/scan/scan.h"

namespace tablesalt {

// The value of one label on each of a reading's devices. It is read once, for all the tablets that
// are scanned side by side. Thread-safe.
class LabelGroups {
 public:
  LabelGroups(const Reading& reading, const std::string& name);

  // It is empty for a device without the label. `place` starts at 0 and follows one caller's
  // devices, which must rise.
  std::string_view group_of(std::string_view device, size_t& place) const;

 private:
  Bytes entries_;  // by device: it and its value, each after its size
  QueryMemory memory_;
};

}  // namespace tablesalt
