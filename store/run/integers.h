#pragma once

#include <cstdint>
#include <span>

#include "store/batch/batch.h"
#include "store/encoding.h"

// How blocks keep numbers. A reader must know how many it is taking; it throws Error(damaged) if
// the input does not hold them.
namespace tablesalt {

// Numbers that are mostly near one value.
void put_integers(Bytes& out, std::span<const int64_t> numbers);
void take_integers(Decoder& in, std::span<int64_t> numbers);

// Several series end to end, in each of which a number is near the one before. `ends` rise.
void put_series(Bytes& out, std::span<const int64_t> numbers, std::span<const Row> ends);

// Takes them all from `in`, but gives only those in the `wanted` ranges, which rise. `numbers` must
// have room for them.
void take_series(Decoder& in, std::span<int64_t> numbers, std::span<const Row> ends,
                 std::span<const Range> wanted);

}  // namespace tablesalt
