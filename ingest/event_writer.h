#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "ingest/key_table.h"
#include "ingest/stamper.h"
#include "ingest/write_options.h"
#include "store/mutation.h"

namespace tablesalt {

struct Refusal {
  size_t index;  // of the event, from 0 across the body
  Error error;
  std::string text;  // its first bytes, as they were sent
};

struct Tally {
  size_t accepted = 0;
  size_t rejected = 0;
  size_t stamped = 0;  // of the accepted
  size_t empty = 0;
  size_t skipped = 0;  // a preset's messages that carry no reading

  size_t total() const { return accepted + rejected + skipped; }
};

// What became of a body.
struct Parsed {
  Mutation mutation;  // with the accepted events
  Tally tally;
  std::vector<Refusal> refusals;  // the first kMaxReportedErrors
  std::map<Code, size_t> causes;  // of all
};

Error not_an_object(std::string_view token);
Error nested_too_deep();

// Reads a seq, or says why the text is none.
std::optional<Error> read_seq(std::string_view text, uint32_t& seq);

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

  const WriteOptions& options() const { return options_; }

  // Says where the event's text starts, for a refusal to quote. It may run on past the event.
  void set_source(std::string_view text) { source_ = text; }

  // The key of a member. Refuses the event if it passes a limit.
  EventKey& key_of(KeyTable& keys, EventKey& parent, std::string_view name);

  // Refuses the event if the value is a number too large for a double.
  void check_finite(const EventKey& key, const Value& value, std::string_view spelling);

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

  // Instead of add(), for a caller that knows which part a value is.
  void add_field(EventKey& key, const Value& value) {
    if (key.mutation != serial_) [[unlikely]] {
      add_name(key);
    }
    if (++event_.fields > kMaxFieldsInEvent || value.text.size() > kMaxTextBytes) [[unlikely]] {
      refuse_field(key, value);
    } else {
      mutation_.add_cell(key.field, value);
    }
  }
  void set_device(const Value& value, std::string_view spelling);
  void set_time(std::string_view spelling);
  void set_time(Nanos time);

  bool has_fields() const { return event_.fields > 0; }
  bool has_time() const { return event_.time.key != nullptr; }

  // The server's time, for an event that is counted as stamped or, with require_time, refused.
  Nanos stamp();

  // The event will be refused, with the first cause given.
  void refuse(Error error);
  bool refused() const { return event_.refusal.has_value(); }

  // Throws Error(too_large) once the mutation passes kMaxFlattenedBytes.
  void end_event();

  // Instead of that, for a message that has no fields and is no event.
  void skip_event();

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
    bool stamped = false;
    std::optional<Error> refusal;
  };

  void add_name(EventKey& key);
  void refuse_if_expired(Nanos when);
  void refuse_field(const EventKey& key, const Value& value);
  void add_special(EventKey& key, const Value& value, std::string_view spelling);
  void offer(Candidate& best, EventKey& key, const Value& value, std::string_view spelling);
  void set_seq(std::string_view spelling);
  std::string_view device();
  std::string_view prefixed(std::string_view id);
  Nanos time();
  void forget_event();

  const WriteOptions& options_;
  Stamper& stamper_;
  uint64_t serial_;
  MutationBuilder mutation_;
  Tally tally_;
  std::vector<Refusal> refusals_;
  std::vector<Code> causes_;
  std::vector<Nanos> cutoffs_;  // by the number of a name, if anything expires
  Event event_;
  std::string_view source_;
  std::string prefixed_id_;
};

}  // namespace tablesalt
