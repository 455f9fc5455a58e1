#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace tablesalt::bench {

// Fails the running case, with a formatted message, unless `holds`.
template <typename... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) {
    throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
  }
}

}  // namespace tablesalt::bench
