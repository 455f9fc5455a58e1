#pragma once

#include <span>
#include <string>
#include <string_view>

#include "bench/workload/event.h"

namespace tablesalt::bench {

// Another system's way to write an event, and what tablesalt makes of it.
struct Sender {
  std::string_view name;
  std::string_view suffix;  // Of the target.
  std::string (*message)(const Event&);
  bool splits_events = false;  // Each reading is accepted as an event.
  std::string_view field_prefix;
  std::span<const Reading> added_readings;

  History as_stored(History sent) const;
};

// Each preset, and pointers.
std::span<const Sender> senders();

}  // namespace tablesalt::bench
