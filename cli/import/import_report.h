#pragma once

#include <mutex>
#include <optional>
#include <string_view>

#include "cli/progress_bar.h"

namespace tablesalt {

// What an import tells its user on standard error: a bar, and lines above it. Thread-safe.
class ImportReport {
 public:
  void show_progress(uint64_t done_bytes, uint64_t total_bytes);
  void clear_progress();

  void say(std::string_view text);

  // In the form of a compiler's message, which editors can follow.
  void say(std::string_view file, size_t line, std::string_view text);

 private:
  std::mutex mutex_;
  std::optional<ProgressBar> bar_;
};

}  // namespace tablesalt
