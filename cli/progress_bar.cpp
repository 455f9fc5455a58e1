#include "cli/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace tablesalt {

ProgressBar::~ProgressBar() {
  if (shown_permille_ >= 0) {
    std::fputs("\r\033[K", stderr);
  }
}

void ProgressBar::show(uint64_t done_bytes, uint64_t total_bytes) {
  constexpr int kWidth = 40;
  const auto permille = static_cast<int>(total_bytes == 0 ? 1000 : done_bytes * 1000 / total_bytes);
  if (isatty(STDERR_FILENO) == 1 && std::exchange(shown_permille_, permille) != permille) {
    fmt::print(stderr, "\r[{:<{}}] {:3}%  {:.1f} of {:.1f} MB",
               std::string(permille * kWidth / 1000, '#'), kWidth, permille / 10,
               static_cast<double>(done_bytes) / 1e6, static_cast<double>(total_bytes) / 1e6);
  }
}

}  // namespace tablesalt
