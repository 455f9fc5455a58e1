#pragma once

#include <memory>
#include <span>

#include "store/disk.h"

namespace tablesalt {

// Copies the events, labels and tokens of stopped stores or unpacked backups into new data folders
// `into`/0, `into`/1 and so on, one for each shard. `into` appears only when they are whole.
// Returns how many events it copied.
uint64_t reshard(std::span<const Path> sources, const Path& into, size_t shards,
                 const std::shared_ptr<Disk>& disk = std::make_shared<Disk>());

}  // namespace tablesalt
