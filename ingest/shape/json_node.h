#pragma once

#include <cstdint>
#include <string_view>

#include "base/value.h"

namespace tablesalt {

// One value of a message. In memory its descendants follow it, in the order of the text, so an
// object or an array must not be copied. It does not own its text.
struct JsonNode {
  // `none` is a value that is absent, or means no reading.
  enum class Kind : uint8_t { none, scalar, object, array };

  struct Iterator {
    const JsonNode* node;

    const JsonNode& operator*() const { return *node; }
    void operator++() { node += node->size; }
    bool operator==(const Iterator&) const = default;
  };

  static const JsonNode& none() {
    static const JsonNode kNone;
    return kNone;
  }
  static JsonNode of(const Value& value, std::string_view key = {}) {
    return {.kind = Kind::scalar, .key = key, .value = value, .spelling = value.text};
  }

  explicit operator bool() const { return kind != Kind::none; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_text() const { return is_scalar() && value.type == Type::text; }
  bool is_number() const { return is_scalar() && value.type < Type::boolean; }
  bool is_true() const { return is_scalar() && value.type == Type::boolean && value.bits != 0; }

  // The members of an object or the elements of an array.
  Iterator begin() const { return {this + 1}; }
  Iterator end() const { return {this + size}; }

  // The first member with that key, or none().
  const JsonNode& operator[](std::string_view name) const {
    for (const JsonNode& member : *this) {
      if (kind == Kind::object && member.key == name) {
        return member;
      }
    }
    return none();
  }

  const JsonNode& or_else(const JsonNode& other) const { return *this ? *this : other; }

  Kind kind = Kind::none;
  uint32_t size = 1;     // with its descendants
  std::string_view key;  // in its object
  Value value;
  std::string_view spelling;  // of a scalar: the number as it was written, or the text
};

}  // namespace tablesalt
