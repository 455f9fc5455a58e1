#include "ingest/shape/message_writer.h"

#include <fmt/format.h>

#include "base/time_writer.h"

namespace tablesalt {

MessageWriter::MessageWriter(KeyTable& keys, EventWriter& events)
    : keys_(keys), events_(events), preset_(shape().preset) {}

void MessageWriter::write(const JsonNode& message) {
  keys_.trim();
  parts_ = {.message = &message};
  if (shape().device) {
    parts_.device = &shape().device->find(message);
  }
  if (shape().time) {
    parts_.time = &shape().time->find(message);
  }
  if (preset_) {
    preset_->read(message, *this);
  } else {
    write_by_pointers();
  }
}

void MessageWriter::write_by_pointers() {
  find_usual_keys();
  add_members(fields_or(*parts_.message));
  set_device(*parts_.device);
  set_time(*parts_.time);
  events_.end_event();
}

// What no pointer names is at the top of the message, as in the plain form.
void MessageWriter::find_usual_keys() {
  using Role = EventKey::Role;
  const auto offer = [](const JsonNode*& best, const JsonNode& member) {
    if (!*best || role_of(member.key).rank < role_of(best->key).rank) {
      best = &member;
    }
  };
  const JsonNode* const pointed_device = parts_.device;
  const JsonNode* const pointed_time = parts_.time;
  for (const JsonNode& member : *parts_.message) {
    const Role role = role_of(member.key).role;
    const bool wanted = role == Role::seq || (role == Role::device && !shape().device) ||
                        (role == Role::time && !shape().time);
    if (!wanted || !member || &member == pointed_device || &member == pointed_time) {
      continue;
    }
    EventKey& key = events_.key_of(keys_, keys_.root(), member.key);
    if (!member.is_scalar()) {
      events_.add_nested(key);
    } else if (role == Role::seq) {
      events_.add(key, member.value, member.spelling);
      parts_.seq = &member;
    } else {
      offer(role == Role::device ? parts_.device : parts_.time, member);
    }
  }
}

const JsonNode& MessageWriter::fields_or(const JsonNode& usual) const {
  return shape().fields ? shape().fields->find(*parts_.message) : usual;
}

void MessageWriter::add(std::string_view name, const JsonNode& node) {
  if (node) {
    flatten(events_.key_of(keys_, keys_.root(), name), node);
  }
}

void MessageWriter::add_members(const JsonNode& node) {
  if (node.is_scalar()) {
    add(node.key.empty() ? "value" : node.key, node);
  } else {
    flatten_children(keys_.root(), node);
  }
}

void MessageWriter::flatten(EventKey& key, const JsonNode& node) {
  if (node.is_scalar()) {
    events_.check_finite(key, node.value, node.spelling);
    events_.add_field(key, node.value);
  } else {
    flatten_children(key, node);
  }
}

void MessageWriter::flatten_children(EventKey& parent, const JsonNode& node) {
  size_t index = 0;
  for (const JsonNode& child : node) {
    if (child && &child != parts_.device && &child != parts_.time && &child != parts_.seq) {
      const bool named = node.kind == JsonNode::Kind::object;
      flatten(events_.key_of(keys_, parent, named ? child.key : fmt::format_int(index).c_str()),
              child);
    }
    ++index;
  }
}

Nanos MessageWriter::present() {
  const Nanos now = events_.stamp();
  present_ = present_.value_or(now);
  return *present_;
}

void MessageWriter::end(const JsonNode& device, const JsonNode& time) {
  if (!has_readings() && !events_.refused()) {
    events_.skip_event();
    return;
  }
  set_device(shape().device ? *parts_.device : device);
  set_time(shape().time ? *parts_.time : time);
  events_.end_event();
}

void MessageWriter::end(const JsonNode& device, std::string_view key, Nanos time) {
  if (events_.options().stamp) {
    end(device, JsonNode::of(Value::string(format_time(time)), key));
    return;
  }
  events_.set_time(time);
  end(device, JsonNode::none());
}

void MessageWriter::set_device(const JsonNode& device) {
  if (device.is_scalar()) {
    events_.set_device(device.value, device.spelling);
  } else if (shape().device) {
    refuse(Error(Code::bad_device, "the event has no string or integer at the device_path {}",
                 excerpt(shape().device->text())));
  } else if (preset_ && events_.options().device.empty()) {
    refuse(Error(Code::bad_device,
                 "the message names no device; add the parameter device or device_path"));
  }
}

void MessageWriter::set_time(const JsonNode& time) {
  if (events_.options().stamp) {
    add(shape().time && time ? shape().time->field_name() : std::string(time.key), time);
  } else if (time.is_scalar()) {
    events_.set_time(time.spelling);
  } else if (shape().time) {
    refuse(Error(Code::bad_time, "the event has no text or number at the ts_path {}",
                 excerpt(shape().time->text())));
  } else if (time) {
    refuse(Error(Code::bad_time, "{} must be a text or a number", excerpt(time.key)));
  } else if (preset_ && events_.options().require_time && !events_.has_time()) {
    refuse(Error(Code::bad_time, "the message has no time; point to one with ts_path"));
  }
}

}  // namespace tablesalt
