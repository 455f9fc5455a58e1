#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "query/changes/page.h"
#include "store/batch/source.h"
#include "store/selection.h"

namespace tablesalt {

struct AggregateSpec;
struct Filter;
struct Group;
struct ReadRequest;

// Gives an aggregate's next group in order of name, or nothing at the end.
using GroupSource = std::function<std::optional<Group>()>;

// In a cluster, one snapshot of a shard that this node does not hold. It is taken when it is first
// read. Reads block, and throw Error(unavailable) if the shard cannot answer. Thread-safe.
class OtherShard {
 public:
  virtual ~OtherShard() = default;

  virtual bool may_hold(const DeviceSet& devices) const = 0;

  // Each is like that of a Snapshot. What they return must not outlive this.
  virtual std::unique_ptr<Source> source(const Selection& selection, Part part) = 0;
  virtual std::vector<Extent> extents(const Selection& selection) = 0;
  virtual void detach(const Selection& selection, Part part, bool with_labels) = 0;

  // Sets the shard to work on its part of an aggregate. Once only.
  virtual GroupSource groups(const Filter& filter, const AggregateSpec& spec) = 0;

  // Its part of the change feed, in place of all the above.
  virtual PageSource changes(const ReadRequest& request) = 0;
};

using OtherShards = std::vector<std::shared_ptr<OtherShard>>;

}  // namespace tablesalt
