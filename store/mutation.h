#pragma once

#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "store/event_record.h"
#include "store/selection.h"

namespace tablesalt {

// One change to the store, in the bytes that the commit log keeps. It is self-contained: it holds
// names rather than ids, and times that are already stamped.
class Mutation {
 public:
  enum class Kind : uint8_t {
    write = 1,
    registry = 2,  // rows about the service itself, such as tokens, which no scan of devices sees
    erase = 3,     // has a selection in place of events and names
    labels = 4,    // see store/labels/label_change.h
    label_rows = 128,  // what label changes come to in the label tablet; it is never logged
  };

  // Checks bytes that come from a file. Throws Error(damaged).
  static Mutation parse(std::string_view bytes);

  // Deletes the selected readings that earlier mutations wrote, and what that selected.
  static Mutation erase(const Selection& selection);
  Selection erased() const;

  std::string_view bytes() const { return bytes_.view(); }
  Kind kind() const { return load<Kind>(bytes_.data()); }
  size_t events() const { return load<uint32_t>(bytes_.data() + kCountOffset); }

  // Field names, each after a byte with its size. A cell's field is an index into them.
  std::string_view names() const {
    return bytes().substr(load<uint32_t>(bytes_.data() + kNamesOffset));
  }

  std::vector<std::string_view> name_list() const;

  // Calls visit(name) for each name in such bytes. Throws Error(damaged).
  template <typename Visit>
  static void for_each_name(std::string_view names, Visit&& visit) {
    for (Decoder in(names); !in.done();) {
      visit(in.take(in.fixed<uint8_t>()));
    }
  }

  // Of an event in a mutation's bytes.
  static std::string_view device_of(EventRecord event) {
    return {event.end() + 1, load<uint8_t>(event.end())};
  }

  // Calls visit(device, EventRecord) for each event, in the order sent.
  template <typename Visit>
  void for_each_event(Visit&& visit) const {
    const char* const end = names().data();
    for (const char* at = bytes_.data() + kHeaderBytes; at != end;) {
      const EventRecord record(at);
      const std::string_view device = device_of(record);
      visit(device, record);
      at = device.end();
    }
  }

 private:
  friend class MutationBuilder;
  static constexpr size_t kCountOffset = 1;
  static constexpr size_t kNamesOffset = 5;
  static constexpr size_t kHeaderBytes = 9;

  explicit Mutation(Bytes bytes) : bytes_(std::move(bytes)) {}

  Bytes bytes_;
};

// Writes a Mutation event by event. The caller keeps devices, names and text within base/limits.h.
class MutationBuilder {
 public:
  // A place between two events.
  struct Mark {
    size_t bytes;
    uint32_t events;
  };

  explicit MutationBuilder(size_t expected_bytes = 0);

  // Gives a name the number by which cells refer to it.
  uint32_t add_name(std::string_view name);

  void add_cell(uint32_t field, const Value& value) {
    bytes_.end_at(write_cell(bytes_.room(kCellRoom + value.text.size()), field, value));
  }

  // The cells added since the last event, until the next call.
  EventRecord open_event() {
    EventRecord::write_header(bytes_.data() + mark_.bytes, bytes_.size() - mark_.bytes, 0, 0);
    return EventRecord(bytes_.data() + mark_.bytes);
  }

  // Makes an event of the cells added since the last one.
  void end_event(std::string_view device, Nanos time, uint32_t seq);

  // Copies an event of a mutation that has the same names.
  void add_event(std::string_view device, EventRecord record) {
    bytes_.append(record.bytes().substr(kRecordHeaderBytes));
    end_event(device, record.time(), record.seq());
  }

  Mark mark() const { return mark_; }

  // Forgets the events and cells added since `mark`. Names stay.
  void rewind(Mark mark);

  // About what the mutation will take in a memtable.
  size_t footprint() const {
    constexpr size_t kOverheadBytes = 64;
    return bytes_.size() + names_.size() + kOverheadBytes * (size_t{mark_.events} + name_count_);
  }

  Mutation finish(Mutation::Kind kind = Mutation::Kind::write) &&;

 private:
  Bytes bytes_;
  Bytes names_;
  uint32_t name_count_ = 0;
  Mark mark_{};
};

}  // namespace tablesalt
