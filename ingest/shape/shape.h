#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/parameters.h"
#include "ingest/shape/json_pointer.h"

namespace tablesalt {

class MessageWriter;

// How to read what another system sends.
struct Preset {
  // Gives the writer a message's readings, and calls its end() once. Each document is read by a
  // fresh copy, which may carry state from one of its messages to the next.
  std::function<void(const JsonNode& message, MessageWriter& out)> read;

  // An object that starts with this key is not a message, but holds an array of them there.
  std::string_view batch_key;
};

// Where the parts of an event are in a message that is not in the plain form. A pointer outranks
// the preset.
struct Shape {
  std::optional<JsonPointer> device;
  std::optional<JsonPointer> time;
  std::optional<JsonPointer> fields;
  std::optional<Preset> preset;

  // Null for the plain form. Throws Error(not_found) for an unknown preset.
  static std::shared_ptr<const Shape> take_from(Parameters& parameters, std::string_view preset);
};

}  // namespace tablesalt
