#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "store/admin/replica_folder.h"
#include "store/admin/reshard.h"
#include "store/admin/verify.h"

// The commands that work on data folders that no server has open.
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

int reshard_command(const ReshardCommand& command) {
  const std::vector<Path> sources(command.sources.begin(), command.sources.end());
  const uint64_t events = reshard(sources, command.into, command.shards);
  fmt::print("copied {} events, with labels and tokens, into {} folders under {}\n", events,
             command.shards, command.into);
  return 0;
}

int detach_command(const std::string& folder) {
  make_standalone(folder);
  fmt::print("{} is no longer a replica\n", folder);
  return 0;
}

}  // namespace tablesalt
