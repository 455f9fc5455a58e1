#pragma once

#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "base/time_writer.h"

namespace tablesalt {

// An event of a file. Its views last for the call that it is passed to.
struct ImportedEvent {
  size_t line = 0;  // where it starts, from 1
  std::string_view device;
  Nanos time = 0;
  uint32_t seq = 0;
  std::string_view fields;  // JSON members, each after a comma
};

// Is told what a file holds, in the file's order.
class EventSink {
 public:
  virtual ~EventSink() = default;

  virtual void add(const ImportedEvent& event) = 0;
  virtual void refuse(size_t line, std::string_view cause) = 0;

  // Something that the user should know about a row that is kept.
  virtual void remark(size_t line, std::string_view text) = 0;
};

// Appends what goes before a value in ImportedEvent::fields.
void append_field_name(Bytes& fields, std::string_view name);

// Appends the event as a line that POST /v1/events reads with no parameters.
void append_json_line(Bytes& out, const ImportedEvent& event, TimeWriter& times);

}  // namespace tablesalt
