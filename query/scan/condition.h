#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/error.h"
#include "store/batch/batch.h"

namespace tablesalt {

// One `where`: a field, a comparison, and a number, a boolean or a text.
class Condition {
 public:
  static Result<Condition> parse(std::string_view text);

  const std::string& text() const { return written_; }
  const std::string& field() const { return field_; }

  // A number is compared with numbers, and a text with texts, by bytes. Values of the other kind
  // match only `!=`.
  bool matches(const Value& value) const;

 private:
  std::string written_;
  std::string field_;
  bool if_less_ = false;
  bool if_equal_ = false;
  bool if_greater_ = false;
  std::optional<long double> number_;
  std::string text_;
};

// Marks the rows that meet every condition. A row without the field meets none.
std::vector<uint8_t> matching_rows(const Batch& batch, std::span<const Condition> conditions);

}  // namespace tablesalt
