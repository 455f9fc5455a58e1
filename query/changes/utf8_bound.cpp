#include "query/changes/utf8_bound.h"

#include <boost/nowide/utf/convert.hpp>

namespace tablesalt {

std::optional<std::string> rounded_up(const std::string& bound) {
  using boost::nowide::utf::convert_string;
  std::u32string text = convert_string<char32_t>(bound.data(), bound.data() + bound.size());
  const auto bytes = [&] { return convert_string<char>(text.data(), text.data() + text.size()); };
  while (!bound.starts_with(bytes())) {
    text.pop_back();
  }
  if (bytes() == bound) {
    return bound;
  }
  constexpr char32_t kSurrogates = 0x800;
  constexpr char32_t kScalars = 0x110000 - kSurrogates;
  for (text.push_back(0); !text.empty(); text.pop_back()) {
    const auto ending_in = [&](char32_t scalar) {
      text.back() = scalar < 0xd800 ? scalar : scalar + kSurrogates;
      return bytes();
    };
    if (ending_in(kScalars - 1) >= bound) {
      char32_t below = 0;
      for (char32_t step = 1 << 20; step > 0; step /= 2) {
        below += below + step < kScalars && ending_in(below + step) < bound ? step : 0;
      }
      return ending_in(below + 1);
    }
  }
  return std::nullopt;
}

}  // namespace tablesalt
