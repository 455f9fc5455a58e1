#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <deque>
#include <string>
#include <vector>

#include "query/aggregate/group.h"
#include "query/aggregate/label_groups.h"

namespace tablesalt {

// Statistics by group, field and bucket, over some of a query's devices. Partials over different
// devices merge into the partial over all of them.
class Partial {
 public:
  // `from` is the query's start. The spec must outlive the partial. It needs `labels` to add
  // batches, if it groups by a label.
  Partial(const AggregateSpec& spec, Nanos from, LabelGroups::Finder labels = {})
      : spec_(spec), from_(from), labels_(labels) {}

  // Adds the rows of those of a batch's devices. Over all calls, rows come in key order.
  void add(const Batch& batch, Range devices);

  void merge(Partial&& other);
  void merge(Group&& group);

  // Moves the groups out, by name, and starts afresh.
  void drain_into(std::deque<Group>& groups);

  size_t memory_bytes() const;

 private:
  // Gives each name a number, counting from 0.
  class Names {
   public:
    uint32_t number_of(std::string_view name);
    const std::string& operator[](size_t number) const { return names_[number]; }
    size_t size() const { return names_.size(); }
    std::vector<uint32_t> ranks() const;  // of each name in sorted order
    void clear();

   private:
    std::deque<std::string> names_;
    boost::unordered_flat_map<std::string_view, uint32_t, std::hash<std::string_view>> numbers_;
  };
  struct Place {
    uint32_t group;
    Nanos bucket;
    uint32_t field;

    auto operator<=>(const Place&) const = default;
  };
  struct Cell {
    Place place;
    Statistics statistics;
  };
  struct Hash {
    size_t operator()(const Place& place) const;
  };
  // Consecutive rows of one group and bucket, and of one device if that matters.
  struct Stretch {
    size_t row_end;
    size_t device;
    uint64_t device_serial;
    uint32_t group;
    Nanos bucket;
  };
  struct Meter {
    uint64_t device_serial = 0;
    std::optional<Value> reading;
  };

  void cut_stretches(const Batch& batch, Range devices);
  const Bucket& bucket_at(Nanos time);
  void add_column(const Batch& batch, const Column& column, Range cells);
  void add_steps(const Column& column, Range cells, const Stretch& stretch, Meter& meter,
                 Statistics& statistics);
  Statistics& statistics_at(const Place& place);
  void clear();

  const AggregateSpec& spec_;
  Nanos from_;
  LabelGroups::Finder labels_;
  Names groups_;
  Names fields_;
  boost::unordered_flat_map<Place, uint32_t, Hash> numbers_;  // into cells_
  std::vector<Cell> cells_;
  size_t extra_bytes_ = 0;

  std::vector<Stretch> stretches_;
  Bucket bucket_;
  std::string device_;
  uint64_t device_serial_ = 0;
  std::vector<Meter> meters_;  // by field
};

}  // namespace tablesalt
