#include <algorithm>
#include <limits>

#include "ingest/presets/presets.h"
#include "ingest/presets/senml_record.h"
#include "ingest/shape/message_writer.h"

// RFC 8428. A document is a pack, and each of its records is an event.
namespace tablesalt {
namespace {

using enum SenmlRecord::Label;

constexpr Nanos kFirstAbsoluteTime = (Nanos{1} << 28) * kSecond;

// Exact for decimals, so that 20.1 and 0.2 make 20.3.
Value sum_of(const Value& a, const Value& b) {
  if (is_decimal(a.type) && is_decimal(b.type)) {
    const int scale = std::max(scale_of(a.type), scale_of(b.type));
    const __int128 sum = __int128{a.bits} * kPowersOfTen[scale - scale_of(a.type)] +
                         __int128{b.bits} * kPowersOfTen[scale - scale_of(b.type)];
    const int64_t limit = scale == 0 ? std::numeric_limits<int64_t>::max() : kMantissaLimit;
    if (-limit < sum && sum < limit) {
      return Value::decimal(static_cast<int64_t>(sum), scale);
    }
  }
  return Value::real(to_double(a) + to_double(b));
}

// A number with its base added. If the record leaves it out and it is `implied`, it counts as 0.
JsonNode resolved(const JsonNode& base, const SenmlRecord& record, SenmlRecord::Label label,
                  bool implied, MessageWriter& out) {
  const JsonNode zero = JsonNode::of(Value::decimal(0, 0));
  const JsonNode& number = base && implied && record.count(label) == 0 ? zero : record[label];
  if (!number) {
    return {};
  }
  if (!number.is_number() || (base && !base.is_number())) {
    out.refuse(Error(Code::bad_value, "{0} and b{0} must be numbers", SenmlRecord::kLabels[label]));
    return {};
  }
  JsonNode sum = number;
  sum.value = base ? sum_of(base.value, number.value) : number.value;
  return sum;
}

Result<ParsedTime> seconds_in(const JsonNode& time) {
  if (!time) {
    return ParsedTime{};
  }
  if (!time.is_number()) {
    return Error(Code::bad_time, "{} must be a number of seconds", time.key);
  }
  return parse_time(time.spelling, {.unit = kSecond});
}

class PackReader {
 public:
  void operator()(const JsonNode& message, MessageWriter& out) {
    const SenmlRecord record(message);
    take_bases(record);
    if (auto error = fault_ ? fault_ : record.fault()) {
      out.refuse(std::move(*error));
    }
    // A resolved record has no base name, and a name such as a URN that is unique by itself.
    const std::string_view name = record[n].spelling;
    const bool is_global = name_.spelling.empty() && !out.is_given_device() &&
                           name.find(':') != std::string_view::npos;
    add_values(record, field_of(is_global ? "" : name, record), out);
    const bool needs_time = out.has_readings() && !out.shape().time;
    const JsonNode device = device_named(is_global ? name : name_.spelling);
    out.end(device, "t", needs_time ? time_of(record, out) : 0);
  }

 private:
  void take_bases(const SenmlRecord& record) {
    for (const auto& [label, base] :
         {std::pair(bn, &name_), {bu, &unit_}, {bv, &value_}, {bs, &sum_}}) {
      if (const JsonNode& given = record[label]) {
        *base = given;
        base->size = 1;  // the copy has no descendants
      }
    }
    if (const JsonNode& given = record[bt]) {
      time_ = seconds_in(given);
    }
    if (!fault_) {
      fault_ = record.fault_of_bases();
    }
  }

  void add_values(const SenmlRecord& record, std::string_view field, MessageWriter& out) const {
    const bool is_numeric = record.is_measurement() && record.count(vs, vb, vd) == 0;
    const JsonNode sum = resolved(sum_, record, s, is_numeric, out);
    const JsonNode number = resolved(value_, record, v, is_numeric && record.count(s) == 0, out);
    const JsonNode& value = number.or_else(record[vs]).or_else(record[vb]).or_else(record[vd]);
    if (!value && record.count(v, vs, vb, vd) == 0) {
      out.add(field, sum);
      return;
    }
    out.add(field, value);
    if (sum && field.size() <= kMaxFieldNameBytes) {
      out.add(std::string(field) + ".sum", sum);
    }
  }

  std::string_view field_of(std::string_view name, const SenmlRecord& record) const {
    for (const std::string_view text : {name, record[u].spelling, unit_.spelling}) {
      if (!text.empty()) {
        return text;
      }
    }
    return "value";
  }

  static JsonNode device_named(std::string_view id) {
    id.remove_suffix(id.ends_with(':') || id.ends_with('/') ? 1 : 0);
    return id.empty() ? JsonNode() : JsonNode::of(Value::string(id));
  }

  Nanos time_of(const SenmlRecord& record, MessageWriter& out) const {
    const auto offset = seconds_in(record[t]);
    if (!time_ || !offset) {
      out.refuse(time_ ? offset.error() : time_.error());
      return 0;
    }
    const __int128 time = __int128{time_->time} + offset->time;
    const Nanos absolute = saturate(time < kFirstAbsoluteTime ? time + out.present() : time);
    if (absolute == kDawn || absolute == kDusk) {
      out.refuse(Error(Code::bad_time, "bt and t add up to a time outside the years 1678 to 2261"));
    }
    return absolute;
  }

  // The base fields in force. Their text lives as long as the document.
  JsonNode name_;
  JsonNode unit_;
  JsonNode value_;
  JsonNode sum_;
  Result<ParsedTime> time_ = ParsedTime{};
  std::optional<Error> fault_;  // of the rest of the pack
};

}  // namespace

Preset senml_preset(Parameters& parameters) {
  if (parameters.take("fields_path")) {
    throw Parameters::refusal("fields_path", "a SenML record has no fields to point to");
  }
  return {.read = PackReader()};
}

}  // namespace tablesalt
