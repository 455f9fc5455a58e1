#pragma once

#include <functional>

#include "store/log/log_format.h"
#include "store/mutation.h"

namespace tablesalt {

struct LogEnd {
  Position last;          // of the last whole mutation
  Path segment;           // the last one
  size_t torn_bytes = 0;  // of a write that a crash cut short, after `last`
};

using Replay = std::function<void(Position, const Mutation&)>;

// Calls `replay` for each mutation after `flushed`, and changes nothing. Throws an Error that names
// the file if a segment is missing, or damaged before the log's last frame.
LogEnd read_log(const Path& folder, uint64_t epoch, Position flushed, const Replay& replay);

// The same for the bytes of one segment that starts at `first`. `next` is where the following
// segment starts, if there is one.
LogEnd read_segment(std::string_view bytes, uint64_t seed, Position first,
                    std::optional<Position> next, const Replay& replay);

}  // namespace tablesalt
