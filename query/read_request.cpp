#include "query/read_request.h"

#include "base/text.h"
#include "base/time_parser.h"
#include "query/output/cursor.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxConditions = 64;
constexpr size_t kMaxPatterns = 256;

Result<size_t> parse_limit(std::string_view text) {
  const size_t limit = parse_whole<size_t>(text).value_or(0);
  if (limit == 0) {
    return Error(Code::bad_parameter, "{} is not a whole number from 1 up", excerpt(text));
  }
  return std::min(limit, kNoLimit - 1);
}

Label parse_label(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    throw Parameters::refusal("label", fmt::format("{} is not name:value", excerpt(text)));
  }
  if (const auto error = check_label_name(text.substr(0, colon))) {
    throw Parameters::refusal("label", error->message());
  }
  return {std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
}

}  // namespace

ReadRequest::ReadRequest(Parameters& given, const QueryOptions& options, Nanos clock)
    : now(clock),
      zone(given.take_as<Zone>("tz", load_zone).value_or(options.default_zone.value_or(Zone()))) {}

void ReadRequest::take_limit(Parameters& given) {
  limit = given.take_as<size_t>("limit", parse_limit).value_or(kNoLimit);
}

void ReadRequest::take_page(Parameters& given, std::string_view listing_name) {
  listing = listing_name;
  take_limit(given);
  const auto decode = [&](std::string_view text) { return Cursor::decode(text, listing); };
  if (auto cursor = given.take_as<Cursor>("cursor", decode)) {
    resume = std::move(cursor->key);
    now = cursor->now;
  }
}

void ReadRequest::take_devices(Parameters& given) {
  Selection& selection = filter.selection;
  if (const auto devices = given.take_all("device"); !devices.empty()) {
    selection.devices.narrow_to({devices.begin(), devices.end()});
  }
  if (const auto prefix = given.take("prefix")) {
    selection.devices.narrow_to_prefix(*prefix);
  }
  if (const auto first = given.take("start_device")) {
    selection.devices.narrow_from(*first);
  }
  if (const auto end = given.take("end_device")) {
    selection.devices.narrow_before(*end);
  }
  for (const std::string_view text : given.take_all("label")) {
    if (filter.labels.size() == kMaxLabels) {
      throw Parameters::refusal("label", fmt::format("it may be given {} times", kMaxLabels));
    }
    filter.labels.push_back(parse_label(text));
  }
}

void ReadRequest::take_devices_and_times(Parameters& given) {
  take_devices(given);
  Selection& selection = filter.selection;
  const auto parse = [&](std::string_view text) { return parse_time_bound(text, {now, zone}); };
  selection.from = given.take_as<Nanos>("from", parse).value_or(kDawn);
  selection.to = given.take_as<Nanos>("to", parse).value_or(kDusk);
  if (selection.from > selection.to) {
    throw Parameters::refusal("from", "it is later than to");
  }
}

void ReadRequest::take_fields(Parameters& given) {
  const auto patterns = given.take("fields");
  const auto names = given.take_all("field");
  if (!patterns && names.empty()) {
    return;
  }
  FieldSet& fields = filter.selection.fields = FieldSet::none();
  for (const std::string_view name : names) {
    fields.add_name(std::string(name));
  }
  if (!patterns) {
    return;
  }
  if (static_cast<size_t>(std::ranges::count(*patterns, '*')) > kMaxPatterns) {
    throw Parameters::refusal("fields", fmt::format("it has more than {} stars", kMaxPatterns));
  }
  for (const std::string_view pattern : split_list(*patterns)) {
    if (pattern.empty()) {
      throw Parameters::refusal("fields", "one of its names is empty");
    }
    fields.add_pattern(std::string(pattern));
  }
}

void ReadRequest::take_conditions(Parameters& given) {
  for (const std::string_view text : given.take_all("where")) {
    const auto condition = Condition::parse(text);
    if (!condition) {
      throw Parameters::refusal("where", condition.error().message());
    }
    if (filter.conditions.size() == kMaxConditions) {
      throw Parameters::refusal("where", fmt::format("it may be given {} times", kMaxConditions));
    }
    filter.conditions.push_back(*condition);
  }
}

void ReadRequest::take_format(Parameters& given) {
  style.format = static_cast<Format>(given.take_choice("format", {"json", "ndjson", "csv"}));
}

void ReadRequest::take_style(Parameters& given) {
  constexpr std::array<std::optional<Nanos>, 5> kUnits = {std::nullopt, kSecond, kMillisecond,
                                                          kMicrosecond, 1};
  take_format(given);
  style.times = {zone,
                 kUnits[given.take_choice("time_format", {"rfc3339", "s", "ms", "us", "ns"})]};
}

}  // namespace tablesalt
