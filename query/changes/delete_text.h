#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "query/output/style.h"
#include "store/shard.h"

namespace tablesalt {

// A delete as the parameters of DELETE /v1/events, narrowed to the devices that a reader is shown.
// One that comes to many devices comes in parts, so that each fits a request's header.
//
// Labels may show other devices by the next page, so a device's index never depends on which others
// are shown: it is its place in the delete's own list or, if the delete has a range, its hash.
class DeleteText {
 public:
  DeleteText(Selection erased, DeviceSet shown, const Shard& shard);

  // No part starts at this index or later.
  uint64_t end() const { return end_; }

  // Appends a comma and the part that starts at `index`, unless it is of other devices alone, and
  // moves `index` past it. Returns whether it appended.
  bool write(Bytes& out, uint64_t& index, Style& style) const;

 private:
  using Hashed = std::pair<uint64_t, std::string_view>;

  void add_devices(Bytes& out, uint64_t& index) const;
  std::vector<std::string> take_listed(uint64_t& index) const;
  std::vector<std::string> take_hashed(uint64_t& index) const;

  Selection erased_;
  DeviceSet shown_;
  Shard shard_;
  std::vector<Hashed> hashed_;  // sorted: those of a shown list that are in the delete's range
  uint64_t end_ = 1;
};

}  // namespace tablesalt
