#include "store/verify.h"

#include "cli/commands.h"
#include "cli/progress_bar.h"

namespace tablesalt {

int verify_command(const std::string& folder) {
  const Verdict verdict = [&] {
    ProgressBar bar;
    return verify(folder, [&](uint64_t done, uint64_t total) { bar.show(done, total); });
  }();
  for (const std::string& message : verdict.damage) {
    fmt::print("{}\n", message);
  }
  if (verdict.torn_bytes > 0) {
    fmt::print("the log ends in {} bytes of an unfinished write, which the next start will cut\n",
               verdict.torn_bytes);
  }
  fmt::print("{}: {} runs with {} rows, and {} events in the log\n",
             verdict.damage.empty() ? "intact" : fmt::format("{} damaged", verdict.damage.size()),
             verdict.runs, verdict.rows, verdict.logged_events);
  return verdict.damage.empty() ? 0 : 1;
}

}  // namespace tablesalt
