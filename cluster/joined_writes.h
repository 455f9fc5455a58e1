#pragma once

#include <span>

#include "store/mutation.h"

namespace tablesalt {

// One write with the events of several, in their order. It is less than twice their size.
Mutation joined_writes(std::span<const Mutation* const> writes);

}  // namespace tablesalt
