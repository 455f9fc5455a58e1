#pragma once

#include "cluster/shards/shard_link.h"
#include "query/other_shard.h"

namespace tablesalt {

// The asking side of the calls that a query makes of another shard.
class RemoteSnapshot final : public OtherShard {
 public:
  RemoteSnapshot(ShardLink::Means& means, size_t shard)
      : callers_(means.callers), link_(std::make_shared<ShardLink>(means, shard)) {}

  bool may_hold(const DeviceSet& devices) const override {
    return link_->shard().may_hold_any(devices);
  }

  std::unique_ptr<Source> source(const Selection& selection, Part part) override;
  std::vector<Extent> extents(const Selection& selection) override;
  void detach(const Selection& selection, Part part, bool with_labels) override;
  GroupSource groups(const Filter& filter, const AggregateSpec& spec) override;
  PageSource changes(const ReadRequest& request) override;

  // Whether the message with this sequence in the shard's stream did nothing.
  bool is_void(uint64_t sequence);

 private:
  ThreadPool& callers_;
  std::shared_ptr<ShardLink> link_;
  std::atomic<bool> aggregates_ = false;
};

}  // namespace tablesalt
