#pragma once

#include <string_view>

#include "base/bytes.h"
#include "base/value.h"

// Values as JSON text.
namespace tablesalt {

// The room that write_scalar needs. It may scribble past the end that it returns.
constexpr size_t kScalarRoom = 40;

// Writes a number or a boolean in the shortest form that reads back the same; `null` if infinite.
char* write_scalar(char* to, Type type, int64_t bits);

// Bytes that are not UTF-8 become U+FFFD.
void append_json_string(Bytes& out, std::string_view text);

void append_json(Bytes& out, const Value& value);

}  // namespace tablesalt
