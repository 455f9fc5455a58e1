#pragma once

#include <optional>
#include <string>

#include "base/time.h"
#include "cluster/nats/connection.h"
#include "store/mutation.h"

struct __natsSubscription;

namespace tablesalt::nats {

// Any shard's commit log, as its writers see it: a JetStream stream of one mutation a message.
// Thread-safe.
class Publisher {
 public:
  Publisher(const Connection& connection, const ClusterOptions& options, size_t shard);

  // The largest mutation that fits in a message. The check throws Error(too_large).
  size_t max_bytes() const;
  void check_size(const Mutation& mutation) const;

  // Returns its sequence in the stream once a majority of the copies have it. It tries until the
  // deadline, and is stored once however many tries arrive.
  uint64_t publish(const Mutation& mutation, Clock::time_point deadline) const;

 private:
  const Connection& connection_;
  std::string subject_;
};

// This node's own shard's commit log. Thread-safe.
class Stream {
 public:
  // The store that the stream started from. A message's position is `base` plus its sequence.
  struct Origin {
    uint64_t epoch = 0;
    Position base = 0;

    bool operator==(const Origin&) const = default;
  };

  struct State {
    Position first = 0;  // that is kept; after `last` if none is
    Position last = 0;
    uint64_t bytes = 0;
  };

  struct Entry {
    Position position;
    Nanos written;
    Mutation mutation;
  };

  // Finds the stream. If there is none, it makes one from `seed`, or throws Error(bad_config).
  Stream(const Connection& connection, const ClusterOptions& options, std::optional<Origin> seed);

  const std::string& name() const { return name_; }
  const Origin& origin() const { return origin_; }

  // As of some moment during the call. It throws rather than give what a deposed leader knows.
  State state() const;

  Entry entry_at(Position position) const;
  void remove_before(Position position) const;

 private:
  friend class StreamReader;

  const Connection& connection_;
  std::string name_;
  Origin origin_;
};

// Reads a stream in order. It may repeat or skip positions, so its user checks each one.
class StreamReader {
 public:
  StreamReader(const Stream& stream, Position first);

  // Nothing if none comes in time.
  std::optional<Stream::Entry> next(std::chrono::milliseconds patience);

 private:
  Position base_;
  std::shared_ptr<__natsSubscription> subscription_;
};

}  // namespace tablesalt::nats
