#pragma once

#include <optional>
#include <string_view>

#include "ingest/event_writer.h"
#include "ingest/shape/shape.h"

namespace tablesalt {

// Makes events of the messages of one document, by the shape in the options of `events`.
class MessageWriter {
 public:
  MessageWriter(KeyTable& keys, EventWriter& events);

  const Shape& shape() const { return *events_.options().shape; }

  void write(const JsonNode& message);

  // The rest is for presets, about the message at hand.

  // What `fields_path` points to, or else `usual`.
  const JsonNode& fields_or(const JsonNode& usual) const;

  // Flattens a value into the field `name`, or into fields that start with it.
  void add(std::string_view name, const JsonNode& node);

  // The same, with no name in front. A lone scalar goes by its key.
  void add_members(const JsonNode& node);

  // Whether the URL says what the device is of a message that names none.
  bool is_given_device() const { return shape().device || !events_.options().device.empty(); }

  bool has_readings() const { return events_.has_fields(); }
  void refuse(Error error) { events_.refuse(std::move(error)); }

  // For a time that counts from the present, which is one moment for all of the document.
  Nanos present();

  // Makes the event, unless it has no reading. Pointers outrank what is given here; without
  // either, it gets the parameter `device` and the server's time.
  void end(const JsonNode& device, const JsonNode& time);

  // The same for a time that the preset has worked out, which is at `key` in the message.
  void end(const JsonNode& device, std::string_view key, Nanos time);

 private:
  void write_by_pointers();
  void find_usual_keys();
  void flatten(EventKey& key, const JsonNode& node);
  void flatten_children(EventKey& parent, const JsonNode& node);
  void set_device(const JsonNode& device);
  void set_time(const JsonNode& time);

  KeyTable& keys_;
  EventWriter& events_;
  std::optional<Preset> preset_;
  std::optional<Nanos> present_;

  // The message at hand, and those of its values that are not fields.
  struct Parts {
    const JsonNode* message = nullptr;
    const JsonNode* device = &JsonNode::none();
    const JsonNode* time = &JsonNode::none();
    const JsonNode* seq = &JsonNode::none();
  } parts_;
};

}  // namespace tablesalt
