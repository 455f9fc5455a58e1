#include "tests/query/model.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/value.h"

namespace tablesalt::testing {
namespace {

const std::map<std::string, std::string>& labels_of(const Question& question,
                                                    const std::string& device) {
  static const std::map<std::string, std::string> kNone;
  const auto found = question.labelled->find(device);
  return found == question.labelled->end() ? kNone : found->second;
}

bool selects(const Question& question, const EventId& id) {
  return (question.labels.empty() ||
          std::ranges::includes(labels_of(question, id.device), question.labels)) &&
         id.time >= question.from && id.time < question.to &&
         id.device.starts_with(question.prefix) && id.device >= question.start_device &&
         (question.end_device.empty() || id.device < question.end_device) &&
         (question.devices.empty() || std::ranges::count(question.devices, id.device) > 0);
}

bool shows(const Question& question, const std::string& field) {
  return question.fields.empty() || std::ranges::any_of(question.fields, [&](const auto& pattern) {
           return fnmatch(pattern.c_str(), field.c_str(), 0) == 0;
         });
}

bool meets(const ModelValue& value, const Where& where) {
  const std::string& is = where.comparison;
  if (where.operand.number ? !value.number : !value.json.starts_with('"')) {
    return is == "!=";
  }
  const std::partial_ordering order = where.operand.number ? *value.number <=> *where.operand.number
                                                           : value.json <=> where.operand.json;
  return is_eq(order) ? is == "=" || is == "<=" || is == ">="
                      : is == "!=" || is[0] == (is_lt(order) ? '<' : '>');
}

bool wants(const Question& question, const ModelFields& fields) {
  const auto is_met = [&](const Where& where) {
    return fields.contains(where.field) && meets(fields.at(where.field), where);
  };
  const auto is_shown = [&](const auto& field) { return shows(question, field.first); };
  return std::ranges::all_of(question.conditions, is_met) &&
         (question.fields.empty() || std::ranges::any_of(fields, is_shown));
}

// One field's reading in one event.
struct Sample {
  const EventId* id;
  const ModelValue* value;
  double step = 0;  // from the device's reading before it
};
using Samples = std::vector<Sample>;      // by time, device and seq
using Series = std::map<Nanos, Samples>;  // by bucket; those before `from` are under kDawn

// Gives nothing for null.
std::optional<ModelValue> number(std::optional<double> value) {
  return value ? std::optional(ModelValue{fmt::to_string(*value), value}) : std::nullopt;
}

std::optional<double> statistic(const std::string& function, std::vector<double> numbers) {
  std::ranges::sort(numbers);
  const auto count = static_cast<double>(numbers.size());
  const double sum = std::accumulate(numbers.begin(), numbers.end(), 0.0);
  if (function == "sum" || function == "mean") {
    return function == "sum" ? sum : sum / count;
  }
  if (function == "min" || function == "max") {
    return function == "min" ? numbers.front() : numbers.back();
  }
  if (function == "stddev") {
    double squares = 0;
    for (const double value : numbers) {
      squares += std::pow(value - sum / count, 2);
    }
    return count > 1 ? std::optional(std::sqrt(squares / (count - 1))) : std::nullopt;
  }
  const double rank = std::stod(function.substr(1)) / 100 * (count - 1);
  return std::lerp(numbers[static_cast<size_t>(rank)],
                   numbers[static_cast<size_t>(std::ceil(rank))], rank - std::floor(rank));
}

std::optional<ModelValue> result(const std::string& function, const Samples& samples) {
  if (function == "count") {
    return number(samples.size());
  }
  if (function == "first" || function == "last") {
    const ModelValue& end = *(function == "first" ? samples.front() : samples.back()).value;
    return end.number ? number(end.number) : end;
  }
  std::vector<double> numbers;
  for (const Sample& sample : samples) {
    if (sample.value->number) {
      numbers.push_back(function == "increase" ? sample.step : *sample.value->number);
    }
  }
  return numbers.empty() ? std::nullopt
                         : number(statistic(function == "increase" ? "sum" : function, numbers));
}

std::optional<ModelValue> filled(const std::string& function, const std::string& fill,
                                 const Series& series, Nanos bucket) {
  if (function == "count" || is_digit(fill.back())) {
    return number(function == "count" ? 0 : std::stod(fill));
  }
  const auto after = series.upper_bound(bucket);
  if (fill == "null" || after == series.begin()) {
    return std::nullopt;
  }
  const auto before = std::prev(after);
  if (fill == "previous") {
    return result(function, {{before->second.back().id, before->second.back().value}});
  }
  if (after == series.end()) {
    return std::nullopt;
  }
  const auto start = result(function, before->second);
  const auto end = result(function, after->second);
  if (!start || !end || !start->number || !end->number) {
    return std::nullopt;
  }
  return number(std::lerp(*start->number, *end->number,
                          static_cast<double>(bucket - before->first) /
                              static_cast<double>(after->first - before->first)));
}

// Works out an aggregate group by group.
class Aggregator {
 public:
  Aggregator(const Question& question, const Aggregation& how) : question_(question), how_(how) {}

  // Readings come by device and time.
  void add(const EventId& id, const std::string& field, const ModelValue& value) {
    Sample sample{&id, &value};
    std::optional<double>& meter = meters_[{id.device, field}];
    if (value.number && id.time >= question_.from) {
      sample.step = !meter ? 0 : *value.number - (*value.number < *meter ? 0 : *meter);
    }
    meter = value.number || id.time < question_.from ? value.number : meter;
    if (id.time >= question_.from || how_.fill == "previous") {
      groups_[group_of(id.device)][field][bucket_of(id.time)].push_back(sample);
    }
  }

  std::string rows() {
    std::string text;
    for (auto& [name, fields] : groups_) {
      for (const Nanos bucket : settle(fields)) {
        std::vector<std::string> members;
        for (const auto& [field, series] : fields) {
          if (const std::string results = results_of(series, bucket); !results.empty()) {
            members.push_back(fmt::format(R"("{}":{{{}}})", field, results));
          }
        }
        if (!members.empty()) {
          text += fmt::format("{{\"group\":\"{}\"{},\"fields\":{{{}}}}}\n", name,
                              how_.bucket_starts.empty() ? "" : fmt::format(R"(,"ts":{})", bucket),
                              fmt::join(members, ","));
        }
      }
    }
    return text;
  }

 private:
  std::string group_of(const std::string& device) const {
    if (how_.group == "label:site") {
      const auto& labels = labels_of(question_, device);
      return labels.contains("site") ? labels.at("site") : "";
    }
    if (how_.group == "path:1") {
      return device.substr(0, device.find('/'));
    }
    return how_.group == "all" ? "all" : device;
  }

  Nanos bucket_of(Nanos time) const {
    if (time < question_.from) {
      return kDawn;
    }
    return how_.bucket_starts.empty() ? 0 : *--std::ranges::upper_bound(how_.bucket_starts, time);
  }

  // Puts a group's samples in order, and gives its buckets.
  std::set<Nanos> settle(std::map<std::string, Series>& fields) const {
    std::set<Nanos> buckets;
    for (auto& [field, series] : fields) {
      for (auto& [bucket, samples] : series) {
        std::ranges::sort(samples, [](const Sample& a, const Sample& b) {
          return comes_before(*a.id, *b.id, "time");
        });
        buckets.insert(bucket);
      }
    }
    buckets.erase(kDawn);
    if (how_.fill != "none") {
      const bool has_from = question_.from != kDawn;
      const Nanos first = has_from ? bucket_of(question_.from) : *buckets.begin();
      const Nanos end = question_.to != kDusk ? question_.to
                        : has_from            ? how_.now
                                              : *buckets.rbegin();
      buckets.insert(std::ranges::lower_bound(how_.bucket_starts, first),
                     std::ranges::lower_bound(how_.bucket_starts, end));
    }
    return buckets;
  }

  // Whether the functions of numbers are shown. A fill shows the same ones in every bucket.
  bool has_numbers(const Series& series, Nanos bucket) const {
    const auto any_in = [](const Series::value_type& entry) {
      const auto is_number = [](const Sample& sample) { return sample.value->number.has_value(); };
      return entry.first == kDawn ? is_number(entry.second.back())
                                  : std::ranges::any_of(entry.second, is_number);
    };
    return how_.fill == "none" ? any_in(*series.find(bucket)) : std::ranges::any_of(series, any_in);
  }

  std::string results_of(const Series& series, Nanos bucket) const {
    if (how_.fill == "none" && !series.contains(bucket)) {
      return "";
    }
    const bool numeric = has_numbers(series, bucket);
    std::vector<std::string> results;
    for (const std::string& function : how_.functions) {
      if (numeric || function == "count" || function == "first" || function == "last") {
        const auto value = series.contains(bucket) ? result(function, series.at(bucket))
                                                   : filled(function, how_.fill, series, bucket);
        results.push_back(fmt::format(R"("{}":{})", function, value ? value->json : "null"));
      }
    }
    return fmt::to_string(fmt::join(results, ","));
  }

  const Question& question_;
  const Aggregation& how_;
  std::map<std::string, std::map<std::string, Series>> groups_;
  std::map<std::pair<std::string, std::string>, std::optional<double>> meters_;
};

}  // namespace

std::string Question::query() const {
  std::string text = "format=ndjson&time_format=ns";
  const auto add = [&](std::string_view name, const std::string& value) {
    text += value.empty() ? "" : fmt::format("&{}={}", name, value);
  };
  for (const std::string& device : devices) {
    add("device", device);
  }
  for (const auto& [name, value] : labels) {
    add("label", fmt::format("{}:{}", name, value));
  }
  add("prefix", prefix);
  add("start_device", start_device);
  add("end_device", end_device);
  add("from", from == kDawn ? "" : std::to_string(from));
  add("to", to == kDusk ? "" : std::to_string(to));
  add("fields", fmt::to_string(fmt::join(fields, ",")));
  for (const Where& where : conditions) {
    add("where", where.field + where.comparison + where.operand.json);
  }
  return text;
}

bool comes_before(const EventId& a, const EventId& b, std::string_view order) {
  if (order == "-time") {
    return comes_before(b, a, "time");
  }
  return order == "time" && a.time != b.time ? a.time < b.time : a < b;
}

void erase_from(Model& model, const Question& question) {
  for (auto event = model.begin(); event != model.end();) {
    const bool hit = selects(question, event->first) && wants(question, event->second);
    if (hit) {
      std::erase_if(event->second, [&](const auto& field) { return shows(question, field.first); });
    }
    event = hit && event->second.empty() ? model.erase(event) : std::next(event);
  }
}

std::vector<Item> events_in(const Model& model, const Question& question, std::string_view order) {
  std::vector<Item> items;
  for (const auto& [id, fields] : model) {
    if (selects(question, id) && wants(question, fields)) {
      std::string line = fmt::format(R"({{"device":"{}","ts":{})", id.device, id.time);
      line += id.seq == 0 ? "" : fmt::format(R"(,"seq":{})", id.seq);
      for (const auto& [field, value] : fields) {
        line += shows(question, field) ? fmt::format(R"(,"{}":{})", field, value.json) : "";
      }
      items.push_back({id, line + "}\n"});
    }
  }
  std::ranges::sort(items,
                    [&](const Item& a, const Item& b) { return comes_before(a.id, b.id, order); });
  return items;
}

std::vector<Item> latest_in(const Model& model, const Question& question) {
  std::map<std::string, std::pair<ModelFields, std::map<std::string, Nanos>>> devices;
  for (const auto& [id, fields] : model) {
    if (selects(question, id)) {
      auto& [values, times] = devices[id.device];
      for (const auto& [field, value] : fields) {
        values[field] = value;
        times[field] = id.time;
      }
    }
  }
  std::vector<Item> items;
  for (const auto& [device, latest] : devices) {
    std::vector<std::string> members;
    for (const auto& [field, value] : latest.first) {
      if (shows(question, field)) {
        members.push_back(fmt::format(R"("{}":{{"ts":{},"value":{}}})", field,
                                      latest.second.at(field), value.json));
      }
    }
    if (wants(question, latest.first)) {
      items.push_back({{device},
                       fmt::format("{{\"device\":\"{}\",\"fields\":{{{}}}}}\n", device,
                                   fmt::join(members, ","))});
    }
  }
  return items;
}

std::vector<Item> devices_in(const Model& model, const Question& question, Nanos silent_since) {
  std::map<std::string, Nanos> last_times;
  for (const auto& [device, labels] : *question.labelled) {
    if (!labels.empty() && question.to == kDusk && selects(question, {device, kDawn})) {
      last_times[device] = kDawn;
    }
  }
  for (const auto& [id, fields] : model) {
    if (selects(question, id)) {
      last_times[id.device] = id.time;
    }
  }
  std::vector<Item> items;
  for (const auto& [device, time] : last_times) {
    std::vector<std::string> members;
    for (const auto& [name, value] : labels_of(question, device)) {
      members.push_back(fmt::format(R"("{}":"{}")", name, value));
    }
    if (time <= silent_since) {
      items.push_back(
          {{device},
           fmt::format("{{\"device\":\"{}\",\"last_ts\":{},\"labels\":{{{}}}}}\n", device,
                       time == kDawn ? "null" : std::to_string(time), fmt::join(members, ","))});
    }
  }
  return items;
}

std::string fields_in(const Model& model, const Question& question) {
  std::set<std::string> names;
  for (const auto& [id, fields] : model) {
    for (const auto& [field, value] : fields) {
      if (selects(question, id) && shows(question, field)) {
        names.insert(field);
      }
    }
  }
  std::string text;
  for (const std::string& name : names) {
    text += fmt::format("\"{}\"\n", name);
  }
  return text;
}

std::string aggregate_of(const Model& model, const Question& question, const Aggregation& how) {
  Question since_ever = question;
  since_ever.from = kDawn;
  Aggregator aggregator(question, how);
  for (const auto& [id, fields] : model) {
    if (selects(since_ever, id) && wants(question, fields)) {
      for (const auto& [field, value] : fields) {
        if (shows(question, field)) {
          aggregator.add(id, field, value);
        }
      }
    }
  }
  return aggregator.rows();
}

}  // namespace tablesalt::testing
