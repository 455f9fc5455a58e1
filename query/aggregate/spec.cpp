#include "query/aggregate/spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "base/text.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxFunctions = 64;

// In the order of each enum.
constexpr std::array<std::string_view, 9> kFunctionNames = {
    "count", "sum", "min", "max", "mean", "first", "last", "stddev", "increase"};
constexpr std::array<std::string_view, 4> kFillNames = {"none", "null", "previous", "linear"};

constexpr std::array kNeeds = {&Needs::sum,    &Needs::extremes, &Needs::ends,
                               &Needs::spread, &Needs::steps,    &Needs::values};

Function parse_function(std::string_view name) {
  if (const auto* found = std::ranges::find(kFunctionNames, name); found != kFunctionNames.end()) {
    return {static_cast<Function::Kind>(found - kFunctionNames.begin()), std::string(name)};
  }
  if (name.size() > 1 && name[0] == 'p' && is_digit(name[1])) {
    if (const auto percent = as_number(Value::string(name.substr(1)));
        percent && to_double(*percent) <= 100) {
      return {Function::Kind::percentile, std::string(name), to_double(*percent) / 100};
    }
  }
  throw Parameters::refusal("fn", fmt::format("{} is not one of {}, or p0 to p100", excerpt(name),
                                              fmt::join(kFunctionNames, ", ")));
}

std::vector<Function> take_functions(Parameters& given) {
  std::vector<Function> functions;
  for (const std::string_view name : split_list(given.take("fn").value_or("mean"))) {
    if (std::ranges::find(functions, name, &Function::name) == functions.end()) {
      functions.push_back(parse_function(name));
    }
    if (functions.size() > kMaxFunctions) {
      throw Parameters::refusal("fn", fmt::format("it may have {} functions", kMaxFunctions));
    }
  }
  return functions;
}

Needs needs_of(const std::vector<Function>& functions, const Fill& fill) {
  using Kind = Function::Kind;
  const auto has = [&](auto... kinds) {
    return std::ranges::any_of(
        functions, [&](const Function& given) { return ((given.kind == kinds) || ...); });
  };
  return {.sum = has(Kind::sum, Kind::mean),
          .extremes = has(Kind::min, Kind::max),
          .ends = has(Kind::first, Kind::last) || fill.kind == Fill::Kind::previous,
          .spread = has(Kind::stddev),
          .steps = has(Kind::increase),
          .values = has(Kind::percentile)};
}

// The N of `path:N`, or else 0.
size_t path_segments_in(std::string_view group) {
  constexpr std::string_view kLead = "path:";
  return group.starts_with(kLead) ? parse_whole<size_t>(group.substr(kLead.size())).value_or(0) : 0;
}

void take_grouping(Parameters& given, AggregateSpec& spec) {
  const std::string_view group = given.take("group").value_or("device");
  if (group == "all") {
    spec.grouping = AggregateSpec::Grouping::all;
  } else if (const size_t segments = path_segments_in(group); segments > 0) {
    spec.path_segments = segments;
    spec.grouping = AggregateSpec::Grouping::path;
  } else if (constexpr std::string_view kLead = "label:"; group.starts_with(kLead)) {
    spec.grouping = AggregateSpec::Grouping::label;
    spec.label = group.substr(kLead.size());
    if (const auto error = check_label_name(spec.label)) {
      throw Parameters::refusal("group", error->message());
    }
  } else if (group != "device") {
    throw Parameters::refusal(
        "group",
        fmt::format(
            "{} is not device, all, label:NAME, or path:N for the first N segments of each id",
            excerpt(group)));
  }
}

Result<Fill> parse_fill(std::string_view text) {
  if (const auto* found = std::ranges::find(kFillNames, text); found != kFillNames.end()) {
    return Fill{static_cast<Fill::Kind>(found - kFillNames.begin())};
  }
  if (const auto number = as_number(Value::string(text))) {
    return Fill{Fill::Kind::number, *number};
  }
  return Error(Code::bad_parameter, "{} is not one of {}, or a number", excerpt(text),
               fmt::join(kFillNames, ", "));
}

}  // namespace

AggregateSpec AggregateSpec::take_from(Parameters& given, const ReadRequest& request) {
  AggregateSpec spec{take_functions(given)};
  spec.buckets = given.take_as<Buckets>(
      "every", [&](std::string_view text) { return Buckets::parse(text, request.zone); });
  take_grouping(given, spec);
  spec.fill = given.take_as<Fill>("fill", parse_fill).value_or(Fill());
  spec.needs = needs_of(spec.functions, spec.fill);
  if (spec.fill.kind == Fill::Kind::none) {
    return spec;
  }
  if (!spec.buckets) {
    throw Parameters::refusal("fill", "it needs every");
  }
  const Selection& selection = request.filter.selection;
  spec.fill.from = selection.from;
  spec.fill.to = selection.to == kDusk && selection.from != kDawn ? request.now : selection.to;
  if (selection.from != kDawn) {
    spec.check_fill(spec.fill.from, spec.fill.to);
  }
  return spec;
}

AggregateSpec AggregateSpec::of(std::span<const std::string_view> function_names, Buckets buckets) {
  AggregateSpec spec{.buckets = std::move(buckets)};
  std::ranges::transform(function_names, std::back_inserter(spec.functions), parse_function);
  spec.needs = needs_of(spec.functions, spec.fill);
  return spec;
}

void AggregateSpec::encode(Bytes& out) const {
  for (const auto need : kNeeds) {
    out.put(needs.*need);
  }
  put_varint(out, static_cast<uint64_t>(grouping));
  put_varint(out, path_segments);
  put_sized(out, label);
  out.put(fill.kind == Fill::Kind::previous);
  put_sized(out, buckets ? buckets->every() : "");
  put_sized(out, buckets ? buckets->zone().name() : "UTC");
}

AggregateSpec AggregateSpec::decode(Decoder& in) {
  AggregateSpec spec;
  for (const auto need : kNeeds) {
    spec.needs.*need = in.flag();
  }
  spec.grouping = static_cast<Grouping>(in.count(static_cast<uint64_t>(Grouping::label)));
  spec.path_segments = in.varint();
  spec.label = in.sized();
  spec.fill.kind = in.flag() ? Fill::Kind::previous : Fill::Kind::none;
  const std::string_view every = in.sized();
  const Zone zone = load_zone(in.sized()).or_throw();
  spec.buckets =
      every.empty() ? std::nullopt : std::optional(Buckets::parse(every, zone).or_throw());
  return spec;
}

void AggregateSpec::prepare(Reading& reading) const {
  if (needs_lead_in()) {
    reading.include_lead_in();
  }
  reading.forgo_labels();  // groups by label are read at once
}

std::string_view AggregateSpec::group_of(std::string_view device) const {
  if (grouping != Grouping::path) {
    return grouping == Grouping::all ? "all" : device;
  }
  size_t end = device.find('/');
  for (size_t i = 1; i < path_segments && end != std::string_view::npos; ++i) {
    end = device.find('/', end + 1);
  }
  return device.substr(0, end);
}

void AggregateSpec::check_fill(Nanos from, Nanos to) const {
  if ((__int128{to} - from) / buckets->length() > kMaxFilledBuckets) {
    throw Error(Code::too_large,
                "fill would give more than {} buckets a group; use a longer every, or set from and "
                "to closer",
                kMaxFilledBuckets);
  }
}

}  // namespace tablesalt
