#include "cli/import/import_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace tablesalt {

void ImportReport::show_progress(uint64_t done_bytes, uint64_t total_bytes) {
  const std::lock_guard lock(mutex_);
  if (!bar_) {
    bar_.emplace();
  }
  bar_->show(std::min(done_bytes, total_bytes), total_bytes);
}

void ImportReport::clear_progress() {
  const std::lock_guard lock(mutex_);
  bar_.reset();
}

void ImportReport::say(std::string_view text) {
  const std::lock_guard lock(mutex_);
  bar_.reset();
  fmt::print(stderr, "{}\n", text);
}

void ImportReport::say(std::string_view file, size_t line, std::string_view text) {
  say(fmt::format("{}:{}: {}", file, line, text));
}

}  // namespace tablesalt
