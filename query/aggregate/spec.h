#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "query/aggregate/buckets.h"
#include "query/read_request.h"
#include "query/scan/scan.h"

namespace tablesalt {

// The most buckets that a fill may give one group.
constexpr int64_t kMaxFilledBuckets = 100'000;

struct Function {
  enum class Kind { count, sum, min, max, mean, first, last, stddev, increase, percentile };

  Kind kind;
  std::string name;
  double fraction = 0;  // of a percentile

  bool takes_text() const {
    return kind == Kind::count || kind == Kind::first || kind == Kind::last;
  }
};

// What must be kept of a bucket's readings to give some functions.
struct Needs {
  bool sum = false;
  bool extremes = false;
  bool ends = false;
  bool spread = false;
  bool steps = false;
  bool values = false;

  // Whether it matters which device a reading is from.
  bool by_device() const { return ends || steps; }
};

struct Fill {
  enum class Kind { none, null, previous, linear, number };

  Kind kind = Kind::none;
  Value number;
  Nanos from = kDawn;  // kDawn and kDusk stand for a group's first and last bucket
  Nanos to = kDusk;
};

// What an aggregate computes from the rows that it reads.
struct AggregateSpec {
  enum class Grouping { device, all, path, label };

  std::vector<Function> functions;
  Needs needs;
  std::optional<Buckets> buckets;
  Grouping grouping = Grouping::device;
  size_t path_segments = 0;
  std::string label;
  Fill fill;

  static AggregateSpec take_from(Parameters& given, const ReadRequest& request);

  // By device, with no fill. The functions are named as in `fn`.
  static AggregateSpec of(std::span<const std::string_view> function_names, Buckets buckets);

  // What another shard needs of it to compute groups: all but the functions and the fill's details.
  void encode(Bytes& out) const;
  static AggregateSpec decode(Decoder& in);

  // Tells a reading what the aggregate will ask of it.
  void prepare(Reading& reading) const;

  // For any grouping but by label.
  std::string_view group_of(std::string_view device) const;
  bool needs_lead_in() const { return needs.steps || fill.kind == Fill::Kind::previous; }

  // Throws Error(too_large) if a fill from `from` to `to` has too many buckets.
  void check_fill(Nanos from, Nanos to) const;
};

}  // namespace tablesalt
