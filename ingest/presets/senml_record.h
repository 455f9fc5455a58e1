#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "ingest/shape/json_node.h"

namespace tablesalt {

// One record of a SenML pack (RFC 8428), with its labels sorted out. It does not own its values.
class SenmlRecord {
 public:
  // The most usual first.
  enum Label : uint8_t { n, v, t, u, vs, vb, vd, s, ut, bn, bt, bu, bv, bs, bver };
  static constexpr auto kLabels = std::to_array<std::string_view>(
      {"n", "v", "t", "u", "vs", "vb", "vd", "s", "ut", "bn", "bt", "bu", "bv", "bs", "bver"});

  explicit SenmlRecord(const JsonNode& record);

  const JsonNode& operator[](Label label) const {
    return values_[label] != nullptr ? *values_[label] : JsonNode::none();
  }

  // How many of these it has. One whose value is null or NaN, which means no reading, counts too.
  template <typename... Labels>
  int count(Labels... labels) const {
    return (int{values_[labels] != nullptr} + ...);
  }

  bool is_measurement() const { return count(n, u, v, vs, vb, vd, s, t, ut) > 0; }

  // Why it cannot be read.
  std::optional<Error> fault() const;

  // Why no record after it can be: a base field that is not understood changes what they mean.
  std::optional<Error> fault_of_bases() const;

 private:
  std::array<const JsonNode*, kLabels.size()> values_{};
  bool is_empty_;
  std::string_view unknown_;  // the first label that must be understood
  std::string_view unknown_base_;
};

}  // namespace tablesalt
