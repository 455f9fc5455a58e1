#pragma once

#include <thread>

#include "cluster/membership.h"
#include "cluster/replica/freshness.h"

namespace tablesalt {

// Once a second, tells the other nodes how this one stands, learns how they do, and trims the
// stream to what every live replica has flushed.
class Upkeep {
 public:
  // `retention` is how long the stream keeps what all have flushed, for the change feed.
  Upkeep(Membership& membership, Store& store, const Freshness& freshness, Nanos retention);

 private:
  void run(const std::stop_token& stop);
  void trim(Position flushed);
  Position first_written_since(Nanos time, Position first, Position end) const;

  Membership& membership_;
  Store& store_;
  const Freshness& freshness_;
  Nanos retention_;
  Nanos next_trim_ = kDawn;
  std::jthread thread_;
};

}  // namespace tablesalt
