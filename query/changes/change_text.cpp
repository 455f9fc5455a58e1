#include "query/changes/change_text.h"

#include <utility>

#include "base/json_text.h"
#include "query/list/event_text.h"
#include "store/labels/label_change.h"

namespace tablesalt {

uint64_t ChangeText::set_commit(const Committed& commit) {
  commit_ = &commit;
  fields_.assign(commit.names.size(), {});
  keys_.clear();
  switch (commit.mutation.kind()) {
    case Mutation::Kind::write:
    case Mutation::Kind::labels:
      return commit.events.size();
    case Mutation::Kind::erase:
      if (std::exchange(delete_position_, commit.position) != commit.position) {
        delete_.emplace(commit.erased, devices_, shard_);
      }
      return delete_->end();
    default:
      return 0;
  }
}

bool ChangeText::write(Bytes& out, uint64_t& index) {
  const Mutation::Kind kind = commit_->mutation.kind();
  if (kind == Mutation::Kind::erase) {
    return delete_->write(out, index, style_);
  }
  const EventRecord event = commit_->events[index++];
  if (!devices_.is_all() && !devices_.contains(Mutation::device_of(event))) {
    return false;
  }
  if (kind == Mutation::Kind::write) {
    write_event(out, event);
  } else {
    write_labels(out, event);
  }
  return true;
}

void ChangeText::write_event(Bytes& out, EventRecord event) {
  out.append(R"(,{"op":"write","event":)");
  append_event_lead(out, Mutation::device_of(event));
  style_.append_time(out, event.time());
  append_event_seq(out, event.seq());
  event.for_each_cell([&](uint32_t field, const Value& value) {
    out.append(key_of(field));
    append_json(out, value);
  });
  out.append("}}");
}

std::string_view ChangeText::key_of(uint32_t field) {
  KeyText& key = fields_[field];
  if (key.size == 0) {
    key.offset = keys_.size();
    append_event_key(keys_, commit_->names[field]);
    key.size = keys_.size() - key.offset;
  }
  return {keys_.data() + key.offset, key.size};
}

void ChangeText::write_labels(Bytes& out, EventRecord event) const {
  const LabelChange change = label_change(event, commit_->names);
  out.append(R"(,{"op":"labels","device":)");
  append_json_string(out, change.device);
  out.append(change.replaces ? R"(,"replace":true,"labels":{)" : R"(,"replace":false,"labels":{)");
  for (const LabelChange::Edit& edit : change.edits) {
    out.append(&edit == change.edits.data() ? "" : ",");
    append_json_string(out, edit.name);
    out.put(':');
    if (edit.value) {
      append_json_string(out, *edit.value);
    } else {
      out.append("null");
    }
  }
  out.append("}}");
}

}  // namespace tablesalt
