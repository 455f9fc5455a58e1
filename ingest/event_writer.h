#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "ingest/key_table.h"
#include "ingest/write_options.h"
#include "store/mutation.h"

namespace tablesalt {

struct Refusal {
  size_t index;  // of the event, from 0 across the body
  Error error;
};

struct Tally {
  size_t accepted = 0;
  size_t rejected = 0;
  size_t stamped = 0;  // of the accepted
  size_t empty = 0;
};

// What became of a body.
struct Parsed {
  Mutation mutation;  // with the accepted events
  Tally tally;
  std::vector<Refusal> refusals;  // the first kMaxReportedErrors
  std::map<Code, size_t> causes;  // of all
};

// The rules for an event, whatever its syntax: which keys give its device, time and seq, and the
// limits. It is told an event's values one by one, and writes them straight into a mutation. Text
// that it is given must live until the event ends.
class EventWriter {
 public:
  // A place between two events.
  struct Mark {
    MutationBuilder::Mark mutation;
    Tally tally;
  };

  EventWriter(const WriteOptions& options, Stamper& stamper, size_t expected_bytes);

  // `spelling` is the number as it was written, or the text.
  void add(EventKey& key, const Value& value, std::string_view spelling) {
    if (key.role == EventKey::Role::field) [[likely]] {
      add_field(key, value);
    } else {
      add_special(key, value, spelling);
    }
  }

  // Says that a key holds an object or an array, whose members follow as fields.
  void add_nested(const EventKey& key);

  // The event will be refused, with the first cause given.
  void refuse(Error error);
  bool refused() const { return event_.refusal.has_value(); }

  // Throws Error(too_large) once the mutation passes kMaxFlattenedBytes.
  void end_event();

  Mark mark() const { return {mutation_.mark(), tally_}; }
  void rewind(const Mark& mark);

  Parsed finish() &&;

 private:
  // The best key so far for the device or the time.
  struct Candidate {
    EventKey* key = nullptr;
    Value value;
    std::string_view spelling;
    const EventKey* nested = nullptr;  // a key for the role that held no plain value
  };
  struct Event {
    Candidate device;
    Candidate time;
    uint32_t seq = 0;
    uint32_t fields = 0;
    std::optional<Error> refusal;
  };

  void add_field(EventKey& key, const Value& value) {
    if (key.mutation != serial_) [[unlikely]] {
      key.mutation = serial_;
      key.field = mutation_.add_name(key.name);
    }
    if (++event_.fields > kMaxFieldsInEvent || value.text.size() > kMaxTextBytes) [[unlikely]] {
      refuse_field(key, value);
    } else {
      mutation_.add_cell(key.field, value);
    }
  }

  void refuse_field(const EventKey& key, const Value& value);
  void add_special(EventKey& key, const Value& value, std::string_view spelling);
  void offer(Candidate& best, EventKey& key, const Value& value, std::string_view spelling);
  void set_seq(std::string_view spelling);
  std::string_view device();
  Nanos time();
  void forget_event();

  const WriteOptions& options_;
  Stamper& stamper_;
  uint64_t serial_;
  MutationBuilder mutation_;
  Tally tally_;
  std::vector<Refusal> refusals_;
  std::vector<Code> causes_;
  Event event_;
};

}  // namespace tablesalt
