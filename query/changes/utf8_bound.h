#pragma once

#include <optional>
#include <string>

namespace tablesalt {

// The least UTF-8 text that is not before `bound`, if there is one. No id lies between the two,
// and JSON can hold only UTF-8.
std::optional<std::string> rounded_up(const std::string& bound);

}  // namespace tablesalt
