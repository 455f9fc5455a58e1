#pragma once

#include <cstdint>

namespace tablesalt {

// A bar on standard error, if that is a terminal. It clears its line when it is destroyed.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(uint64_t done_bytes, uint64_t total_bytes);

 private:
  int shown_permille_ = -1;
};

}  // namespace tablesalt
