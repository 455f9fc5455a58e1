#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "store/batch/batch.h"
#include "store/encoding.h"

// How blocks compress. A reader must know how many bytes or numbers it is taking; it throws
// Error(damaged) if the input does not hold them.
namespace tablesalt {

// Names and text, with zstd.
void put_text(Bytes& out, std::string_view text);
std::string take_text(Decoder& in);

// Numbers that are mostly near one value.
void put_integers(Bytes& out, std::span<const int64_t> numbers);
void take_integers(Decoder& in, std::span<int64_t> numbers);

// Several series end to end, in each of which a number is near the one before. `ends` rise.
void put_series(Bytes& out, std::span<const int64_t> numbers, std::span<const Row> ends);

// Takes them all from `in`, but gives only the `wanted` series, which `numbers` must have room for.
void take_series(Decoder& in, std::span<int64_t> numbers, std::span<const Row> ends, Range wanted);

}  // namespace tablesalt
