#include "query/scan/condition.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tablesalt {
namespace {

bool is_quoted(std::string_view text) {
  return text.size() >= 2 && text.front() == text.back() &&
         (text.front() == '"' || text.front() == '\'');
}

std::optional<long double> number_in(std::string_view operand) {
  if (operand == "true" || operand == "false") {
    return operand == "true" ? 1 : 0;
  }
  std::string restored(operand);
  std::ranges::replace(restored, ' ', '+');  // as in 1e+6, after a trip through a URL
  const auto number = as_number(Value::string(restored));
  return number ? std::optional(to_exact(*number)) : std::nullopt;
}

}  // namespace

Result<Condition> Condition::parse(std::string_view text) {
  constexpr std::array<std::string_view, 7> kComparisons = {"=", "==", "!=", "<", "<=", ">", ">="};
  const size_t start = std::min(text.find_first_of("=!<>"), text.size());
  const size_t end = std::min(text.find_first_not_of("=!<>", start), text.size());
  const std::string_view comparison = text.substr(start, end - start);
  const std::string_view operand = trim_spaces(text.substr(end));
  Condition condition;
  condition.written_ = text;
  condition.field_ = trim_spaces(text.substr(0, start));
  if (condition.field_.empty() || operand.empty() ||
      std::ranges::find(kComparisons, comparison) == kComparisons.end()) {
    return Error(Code::bad_parameter,
                 "{} is not a condition; write a field, one of = != < <= > >=, and a value, such "
                 "as temp>30",
                 excerpt(text));
  }
  if (condition.field_ == "device" || condition.field_ == "ts" || condition.field_ == "seq") {
    return Error(
        Code::bad_parameter,
        "{} is not a field; choose devices with device or prefix, and times with from and to",
        condition.field_);
  }
  condition.if_less_ = comparison[0] == '<' || comparison[0] == '!';
  condition.if_greater_ = comparison[0] == '>' || comparison[0] == '!';
  condition.if_equal_ = comparison.back() == '=' && comparison[0] != '!';
  condition.number_ = number_in(operand);
  condition.text_ = is_quoted(operand) ? operand.substr(1, operand.size() - 2) : operand;
  return condition;
}

bool Condition::matches(const Value& value) const {
  auto order = std::partial_ordering::unordered;
  if (!number_) {
    order = value.type == Type::text ? value.text <=> text_ : order;
  } else if (const auto number = as_number(value)) {
    order = to_exact(*number) <=> *number_;
  }
  if (order == std::partial_ordering::unordered) {
    return if_less_ && if_greater_;
  }
  return is_lt(order) ? if_less_ : is_gt(order) ? if_greater_ : if_equal_;
}

std::vector<uint8_t> matching_rows(const Batch& batch, std::span<const Condition> conditions) {
  std::vector<uint8_t> matched(batch.size(), 1);
  for (const Condition& condition : conditions) {
    const std::vector<uint8_t> before = std::exchange(matched, std::vector<uint8_t>(batch.size()));
    const Column* const column = batch.find(condition.field());
    for (size_t cell = 0; column != nullptr && cell < column->size(); ++cell) {
      const Row row = column->rows[cell];
      matched[row] = before[row] != 0 && condition.matches(column->value(cell)) ? 1 : 0;
    }
  }
  return matched;
}

}  // namespace tablesalt
