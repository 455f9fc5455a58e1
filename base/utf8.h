#pragma once

#include <boost/nowide/utf/convert.hpp>

#include <string_view>

namespace tablesalt {

inline bool is_utf8(std::string_view text) {
  return boost::nowide::utf::convert_string<char>(text.begin(), text.end()) == text;
}

}  // namespace tablesalt
