#pragma once

#include <string>
#include <string_view>

#include "store/encoding.h"

// The two ways in which runs use zstd. A reader throws Error(damaged) if the input does not hold
// what it takes.
namespace tablesalt {

// Names and text, which repeat themselves.
void put_text(Bytes& out, std::string_view text);
std::string take_text(Decoder& in);

// Bytes of which some are common, but in no pattern. The reader must know how many there are.
void put_noise(Bytes& out, std::string_view bytes);
void take_noise(Decoder& in, void* to, size_t size);

}  // namespace tablesalt
