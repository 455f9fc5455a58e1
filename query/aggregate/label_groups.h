#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "query/scan/scan.h"

namespace tablesalt {

// The value of one label on each of a reading's devices in this node's shard. It is read once, for
// all the tablets that are scanned side by side.
class LabelGroups {
 public:
  // Looks up the devices of one tablet, which must rise.
  struct Finder {
    // It is empty for a device without the label.
    std::string_view group_of(std::string_view device);

    std::string_view entries;  // from the last device on
  };

  LabelGroups(const Reading& reading, const std::string& name);

  // It must not outlive this.
  Finder finder(size_t tablet) const { return {tablets_[tablet].view()}; }

 private:
  std::vector<Bytes> tablets_;  // by device: it and its value, each after its size
  QueryMemory memory_;
};

}  // namespace tablesalt
