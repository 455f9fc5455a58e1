#include <algorithm>
#include <limits>

#include "base/time_writer.h"
#include "ingest/presets/presets.h"
#include "ingest/shape/message_writer.h"

// RFC 8428. A document is a pack, and each of its records is an event.
namespace tablesalt {
namespace {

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

// A number with its base added.
JsonNode resolved(const JsonNode& base, const JsonNode& number, MessageWriter& out) {
  if (!number) {
    return {};
  }
  if (!number.is_number() || (base && !base.is_number())) {
    out.refuse(Error(Code::bad_value, "{0} and b{0} must be numbers", number.key));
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

void check_labels(const JsonNode& record, MessageWriter& out) {
  bool has_label = record.size == 1;
  for (const JsonNode& member : record) {
    constexpr std::array<std::string_view, 15> kLabels = {
        "bn", "bt", "bu", "bv", "bs", "bver", "n", "u", "v", "vs", "vb", "vd", "s", "t", "ut"};
    has_label = has_label || std::ranges::find(kLabels, member.key) != kLabels.end();
    if (member.key.ends_with('_')) {
      out.refuse(Error(Code::bad_event, "the label {} must be understood, and is unknown here",
                       excerpt(member.key)));
      return;
    }
  }
  if (!has_label) {
    out.refuse(Error(Code::bad_event, "it is not a SenML record: it has no label such as n or v"));
  }
}

class PackReader {
 public:
  void operator()(const JsonNode& record, MessageWriter& out) {
    check_labels(record, out);
    take_bases(record);
    add_values(record, out);
    const bool needs_time = out.has_readings() && !out.shape().time;
    const std::string time = needs_time ? format_time(time_of(record, out)) : "";
    out.end(device(), JsonNode::of(Value::string(time), "t"));
  }

 private:
  void take_bases(const JsonNode& record) {
    for (const auto& [label, base] :
         {std::pair("bn", &name_), {"bu", &unit_}, {"bv", &value_}, {"bs", &sum_}}) {
      if (const JsonNode& given = record[label]) {
        *base = given;
        base->size = 1;  // the copy has no descendants
      }
    }
    if (const JsonNode& given = record["bt"]) {
      time_ = seconds_in(given);
    }
  }

  void add_values(const JsonNode& record, MessageWriter& out) const {
    const JsonNode number = resolved(value_, record["v"], out);
    const JsonNode sum = resolved(sum_, record["s"], out);
    const JsonNode& value =
        number.or_else(record["vs"]).or_else(record["vb"]).or_else(record["vd"]);
    const std::string_view name = name_of(record);
    out.add(name, value.or_else(sum));
    if (value && sum && name.size() <= kMaxFieldNameBytes) {
      out.add(std::string(name) + ".sum", sum);
    }
  }

  std::string_view name_of(const JsonNode& record) const {
    for (const JsonNode* name : {&record["n"], &record["u"], &unit_}) {
      if (!name->spelling.empty()) {
        return name->spelling;
      }
    }
    return "value";
  }

  JsonNode device() const {
    std::string_view id = name_.is_text() ? name_.spelling : std::string_view();
    id.remove_suffix(id.ends_with(':') || id.ends_with('/') ? 1 : 0);
    return id.empty() ? JsonNode() : JsonNode::of(Value::string(id));
  }

  Nanos time_of(const JsonNode& record, MessageWriter& out) const {
    const auto offset = seconds_in(record["t"]);
    if (!time_ || !offset) {
      out.refuse(time_ ? offset.error() : time_.error());
      return 0;
    }
    const __int128 time = __int128{time_->time} + offset->time;
    return saturate(time < kFirstAbsoluteTime ? time + out.present() : time);
  }

  // The base fields in force. Their text lives as long as the document.
  JsonNode name_;
  JsonNode unit_;
  JsonNode value_;
  JsonNode sum_;
  Result<ParsedTime> time_ = ParsedTime{};
};

}  // namespace

Preset senml_preset(Parameters& parameters) {
  if (parameters.take("fields_path")) {
    throw Parameters::refusal("fields_path", "a SenML record has no fields to point to");
  }
  return {.read = PackReader()};
}

}  // namespace tablesalt
