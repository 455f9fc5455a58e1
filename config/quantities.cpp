#include "config/quantities.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/value.h"

namespace tablesalt {

size_t parse_count(std::string_view text, size_t least, size_t most) {
  const auto count = parse_whole<size_t>(text);
  if (!count || *count < least || *count > most) {
    throw Error(Code::bad_config, "{} is not a whole number from {} to {}", excerpt(text), least,
                most);
  }
  return *count;
}

size_t parse_size(std::string_view text, size_t least, size_t most) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  const auto count = as_number(Value::string(digits));
  const std::string unit =
      boost::to_lower_copy(std::string(trim_spaces(text.substr(digits.size()))));
  using Unit = std::pair<std::string_view, double>;
  constexpr auto kUnits = std::to_array<Unit>({{"", 1},
                                               {"b", 1},
                                               {"kb", 1e3},
                                               {"mb", 1e6},
                                               {"gb", 1e9},
                                               {"k", 0x1p10},
                                               {"m", 0x1p20},
                                               {"g", 0x1p30},
                                               {"kib", 0x1p10},
                                               {"mib", 0x1p20},
                                               {"gib", 0x1p30}});
  const auto* found = std::ranges::find(kUnits, unit, &Unit::first);
  if (!count || found == kUnits.end()) {
    throw Error(Code::bad_config, "{} is not a size; write it like 32MiB", excerpt(text));
  }
  const double bytes = to_double(*count) * found->second;
  if (bytes < static_cast<double>(least) || bytes > static_cast<double>(most)) {
    throw Error(Code::bad_config, "{} is not between {} and {} bytes", excerpt(text), least, most);
  }
  return static_cast<size_t>(bytes);
}

std::chrono::milliseconds parse_timeout(std::string_view text) {
  const Nanos length = parse_duration(text).or_throw();
  if (length < kMillisecond || length > 365 * kDay) {
    throw Error(Code::bad_config, "{} is not between 1ms and 1y", excerpt(text));
  }
  return std::chrono::milliseconds(length / kMillisecond);
}

// Elsewhere 0 often means for ever. Here it would empty the store.
Nanos parse_age(std::string_view text) {
  const Nanos age = parse_duration(text).or_throw();
  if (age <= 0) {
    throw Error(Code::bad_config, "{} would keep nothing; leave it out to keep readings for ever",
                excerpt(text));
  }
  return age;
}

}  // namespace tablesalt
