#pragma once

#include "cluster/nats/stream.h"
#include "store/history.h"

namespace tablesalt {

// A replica's history, which is its stream.
class StreamHistory final : public History {
 public:
  StreamHistory(const nats::Stream& stream, Shard shard) : stream_(stream), shard_(shard) {}

  uint64_t epoch() const override { return stream_.origin().epoch; }
  Shard shard() const override { return shard_; }
  Position oldest() const override { return stream_.state().first; }
  Commits read(Position first, Position last, size_t bytes) override;

 private:
  const nats::Stream& stream_;
  Shard shard_;
};

}  // namespace tablesalt
