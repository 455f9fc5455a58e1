#include "cli/commands.h"
#include "store/replica_folder.h"
#include "store/reshard.h"

namespace tablesalt {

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
