#pragma once

#include <deque>

#include "cluster/options.h"
#include "query/aggregate/partial.h"
#include "query/changes/page.h"

// What a node asks of a replica of another shard, and how. Each call is the body of a POST:
//
//   call   │ Call u8 │ lease varint │ arguments │
//   reply  │ 0 u8 │ result │    or    │ 1 u8 │ Code u8 │ message │
namespace tablesalt {

enum class Call : uint8_t {
  catch_up,      // has no lease
  open,          // has no lease; catches up, holds a snapshot, and gives its lease
  close,         //
  detach,        // selection, part, with labels
  scan,          // selection, part, key, bytes wanted → more, blocks
  extents,       // selection → extents
  start_groups,  // filter, spec → as next_groups
  next_groups,   // → more, groups
  is_void,       // sequence → whether it is
  changes,       // filter, zone, place, limit → page
};

// The query of every request to another node. By it, one that has taken over the address of a node
// of another shard or cluster knows to refuse.
std::string addressee(const ClusterOptions& options, size_t shard);

void put_failure(Bytes& out, const Error& error);
void put_success(Bytes& out);

// Leaves the result, or throws the failure.
void take_outcome(std::string& reply);

void put_part(Bytes& out, Part part);
Part take_part(Decoder& in);

void put_filter(Bytes& out, const Filter& filter);
Filter take_filter(Decoder& in);

void put_groups(Bytes& out, std::span<const Group> groups);
std::deque<Group> take_groups(Decoder& in);

}  // namespace tablesalt
