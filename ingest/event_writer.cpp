#include "ingest/event_writer.h"

#include <cmath>

#include "base/text.h"
#include "base/time_writer.h"
#include "ingest/device_id.h"

namespace tablesalt {
namespace {

// Key tables belong to one thread, so a count by thread tells its mutations apart.
uint64_t next_serial() {
  thread_local uint64_t serial = 0;
  return ++serial;
}

bool is_integer(std::string_view spelling) {
  return spelling.find_first_not_of("-0123456789") == std::string_view::npos;
}

// Stands for the key of a device or a time that the caller chose. It is never written to.
EventKey* chosen_key() {
  static EventKey key;
  return &key;
}

}  // namespace

Error not_an_object(std::string_view token) {
  return {Code::bad_event, "an event must be an object, not {}", excerpt(token)};
}

Error nested_too_deep() {
  return {Code::event_too_large, "the event nests more than {} levels", kMaxDepth};
}

std::optional<Error> read_seq(std::string_view text, uint32_t& seq) {
  if (const auto number = parse_whole<uint32_t>(text)) {
    seq = *number;
    return std::nullopt;
  }
  return Error(Code::bad_seq, "seq is {}; it must be a whole number from 0 to 4294967295",
               excerpt(text));
}

EventWriter::EventWriter(const WriteOptions& options, Stamper& stamper, size_t expected_bytes)
    : options_(options), stamper_(stamper), serial_(next_serial()), mutation_(expected_bytes) {}

void EventWriter::refuse(Error error) {
  if (!refused()) {
    event_.refusal = std::move(error);
  }
}

EventKey& EventWriter::key_of(KeyTable& keys, EventKey& parent, std::string_view name) {
  if (refused()) {
    return keys.ignored();
  }
  if (keys.overflows()) {
    refuse(Error(Code::event_too_large, "the event has too many keys; split it"));
  } else if (parent.path.size() + (&parent == &keys.root() ? 0 : 1) + name.size() >
             kMaxFieldNameBytes) {
    refuse(Error(Code::event_too_large, "flattened, the name of {} has over {} bytes",
                 excerpt(name), kMaxFieldNameBytes));
  }
  return refused() ? keys.ignored() : keys.member(parent, name);
}

void EventWriter::check_finite(const EventKey& key, const Value& value, std::string_view spelling) {
  if (value.type == Type::real && !std::isfinite(to_double(value))) {
    refuse(Error(Code::bad_value, "the number {} of {} is too large for a double",
                 excerpt(spelling), excerpt(key.name)));
  }
}

void EventWriter::add_name(EventKey& key) {
  key.mutation = serial_;
  key.field = mutation_.add_name(key.name);
  if (options_.expiry.rules()) {
    cutoffs_.push_back(options_.expiry.cutoff(key.name));
  }
}

void EventWriter::refuse_if_expired(Nanos when) {
  Nanos cutoff = has_fields() ? kDusk : options_.expiry.default_cutoff();
  mutation_.open_event().for_each_cell(
      [&](uint32_t field, const Value&) { cutoff = std::min(cutoff, cutoffs_[field]); });
  if (when < cutoff) {
    refuse(Error(Code::expired,
                 "the event of {} has already expired: retention or max_age keeps its readings "
                 "only from {} on; check the device's clock, or keep them longer",
                 format_time(when), format_time(cutoff)));
  }
}

void EventWriter::refuse_field(const EventKey& key, const Value& value) {
  if (refused()) {
    return;
  }
  refuse(value.text.size() > kMaxTextBytes
             ? Error(Code::event_too_large, "the text of {} has {} bytes; the limit is {}",
                     excerpt(key.name), value.text.size(), kMaxTextBytes)
             : Error(Code::event_too_large, "the event has more than {} fields; split it",
                     kMaxFieldsInEvent));
}

void EventWriter::add_special(EventKey& key, const Value& value, std::string_view spelling) {
  if (key.role == EventKey::Role::device) {
    offer(event_.device, key, value, spelling);
  } else if (key.role == EventKey::Role::seq) {
    set_seq(spelling);
  } else if (options_.stamp) {
    add_field(key, value);
  } else {
    offer(event_.time, key, value, spelling);
  }
}

void EventWriter::add_nested(const EventKey& key) {
  if (key.role == EventKey::Role::device) {
    event_.device.nested = &key;
  } else if (key.role == EventKey::Role::time && !options_.stamp) {
    event_.time.nested = &key;
  }
}

// The key that loses is a field.
void EventWriter::offer(Candidate& best, EventKey& key, const Value& value,
                        std::string_view spelling) {
  if (best.key != nullptr && best.key->rank <= key.rank) {
    add_field(key, value);
    return;
  }
  if (best.key != nullptr) {
    add_field(*best.key, best.value);
  }
  best.key = &key;
  best.value = value;
  best.spelling = spelling;
}

void EventWriter::set_device(const Value& value, std::string_view spelling) {
  event_.device = {chosen_key(), value, spelling};
}

void EventWriter::set_time(std::string_view spelling) {
  event_.time = {chosen_key(), Value::string(spelling), spelling};
}

void EventWriter::set_time(Nanos time) { event_.time = {chosen_key(), Value::decimal(time, 0)}; }

void EventWriter::set_seq(std::string_view spelling) {
  if (auto error = read_seq(spelling, event_.seq)) {
    refuse(std::move(*error));
  }
}

std::string_view EventWriter::device() {
  const Candidate& given = event_.device;
  if (given.key == nullptr) {
    if (options_.device.empty()) {
      refuse(given.nested != nullptr
                 ? Error(Code::bad_device, "{} must be a string or an integer",
                         excerpt(given.nested->key))
                 : Error(Code::bad_device,
                         "the event has no device; add the key device, device_id or deviceId, or "
                         "the parameter device"));
    }
    return options_.device;
  }
  if (given.value.type != Type::text && !is_integer(given.spelling)) {
    refuse(Error(Code::bad_device, "the device is {}; it must be a string or an integer",
                 excerpt(given.spelling)));
  } else if (auto error = check_device(given.spelling)) {
    refuse(std::move(*error));
  }
  return given.spelling;
}

std::string_view EventWriter::prefixed(std::string_view id) {
  if (refused()) {
    return id;
  }
  prefixed_id_.assign(options_.device_prefix).append(id);
  if (auto error = check_device(prefixed_id_)) {
    refuse(std::move(*error));
  }
  return prefixed_id_;
}

Nanos EventWriter::stamp() {
  if (options_.require_time) {
    refuse(Error(Code::bad_time,
                 "the event has no time of its own; add the key ts, timestamp or time, or point to "
                 "one with ts_path"));
  }
  event_.stamped = true;
  return stamper_.next(options_.time.now);
}

Nanos EventWriter::time() {
  const Candidate& given = event_.time;
  if (given.key == nullptr) {
    if (given.nested != nullptr) {
      refuse(Error(Code::bad_time,
                   "{} must be a text or a number; stamp=true takes the server's time instead",
                   excerpt(given.nested->key)));
    }
    return stamp();
  }
  const bool is_spelled = given.value.type == Type::text || given.key != chosen_key();
  const auto parsed = is_spelled ? parse_time(given.spelling, options_.time)
                                 : Result<ParsedTime>(ParsedTime{given.value.bits});
  if (!parsed) {
    refuse(parsed.error());
    return 0;
  }
  if (parsed->unit_guessed && parsed->time < kYear2000) {
    refuse(Error(Code::bad_time,
                 "the time {} would be {}, which looks like an uptime or an unset clock; use "
                 "stamp=true for the server's time, or precision=s|ms|us|ns if it is right",
                 excerpt(given.spelling), format_time(parsed->time)));
  } else if (parsed->time > saturate(__int128{options_.time.now} + options_.max_future)) {
    refuse(Error(Code::bad_time,
                 "the time {} is further ahead than max_future allows; set the device's clock, or "
                 "use stamp=true for the server's time",
                 format_time(parsed->time)));
  }
  return parsed->time;
}

void EventWriter::end_event() {
  const std::string_view id = options_.device_prefix.empty() ? device() : prefixed(device());
  const Nanos when = time();
  if (when < options_.expiry.latest_cutoff() && !refused()) [[unlikely]] {
    refuse_if_expired(when);
  }
  if (refused()) {
    causes_.push_back(event_.refusal->code());
    if (refusals_.size() < kMaxReportedErrors) {
      refusals_.push_back({tally_.total(), std::move(*event_.refusal),
                           std::string(source_.substr(0, kMaxQuotedBytes))});
    }
    ++tally_.rejected;
    mutation_.rewind(mutation_.mark());
  } else {
    mutation_.end_event(id, when, event_.seq);
    ++tally_.accepted;
    tally_.stamped += event_.stamped ? 1 : 0;
    tally_.empty += event_.fields == 0 ? 1 : 0;
  }
  forget_event();
  if (mutation_.footprint() > kMaxFlattenedBytes) {
    throw Error(Code::too_large, "flattened, the events take over {} MiB; send fewer at a time",
                kMaxFlattenedBytes / MiB);
  }
}

void EventWriter::skip_event() {
  ++tally_.skipped;
  forget_event();
}

void EventWriter::forget_event() {
  event_.device.key = event_.time.key = nullptr;
  event_.device.nested = event_.time.nested = nullptr;
  event_.seq = event_.fields = 0;
  event_.stamped = false;
  event_.refusal.reset();
}

void EventWriter::rewind(const Mark& mark) {
  mutation_.rewind(mark.mutation);
  tally_ = mark.tally;
  causes_.resize(tally_.rejected);
  while (refusals_.size() > tally_.rejected) {
    refusals_.pop_back();
  }
  forget_event();
}

Parsed EventWriter::finish() && {
  if (options_.atomic && tally_.rejected > 0) {
    mutation_ = MutationBuilder();
    tally_ = {.rejected = tally_.rejected};
  }
  Parsed parsed{std::move(mutation_).finish(), tally_, std::move(refusals_)};
  for (const Code cause : causes_) {
    ++parsed.causes[cause];
  }
  return parsed;
}

}  // namespace tablesalt
