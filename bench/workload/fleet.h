#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "bench/workload/event.h"

namespace tablesalt::bench {

enum class Content {
  kDecimals,
  kFullPrecision,  // The same walks, not rounded.
  kSparse,         // Each field but the first is missing from one event in four.
  kNested,         // Fields are in two groups: `air.temp`, `power.voltage`.
  kText,           // Strings and booleans in turn.
  kBooleans,
  kInventedNames,  // Each event has one more field, whose name no other event has.
};

// Devices, 100 to a site, that each send one event a tick at an offset of their own. Every field
// is a seeded random walk. A fleet with more ticks begins with the same events.
struct Fleet {
  static constexpr std::chrono::seconds kTick{10};

  size_t devices = 4000;
  size_t ticks = 1080;
  size_t fields = 10;
  Content content = Content::kDecimals;

  size_t events() const { return devices * ticks; }
  Time end() const { return kEpoch + kTick * static_cast<int64_t>(ticks); }

  // Such as `site07/dev0000127`.
  std::string device(size_t index) const;

  std::vector<std::string> field_names() const;

  History history() const;
};

}  // namespace tablesalt::bench
