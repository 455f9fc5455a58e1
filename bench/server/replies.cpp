#include "bench/server/replies.h"

#include <simdjson.h>

#include <charconv>

#include "base/text.h"
#include "bench/require.h"
#include "bench/workload/workload.h"

namespace tablesalt::bench {
namespace {

namespace dom = simdjson::dom;
using namespace std::chrono;
using enum Query::Kind;

// The document lasts as long as the parser, or until it parses another.
dom::element parse(dom::parser& parser, std::string_view body) {
  return parser.parse(body.data(), body.size());
}

template <typename Number>
Number parse_number(std::string_view text) {
  Number number{};
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  require(error == std::errc() && end == text.data() + text.size(), "{} is not a number", text);
  return number;
}

// Takes `2023-01-01T00:00:00Z` and `2023-01-01T00:00:00.000Z`.
Time parse_time(std::string_view text) {
  require((text.size() == 20 || text.size() == 24) && text.ends_with('Z'),
          "{} is not a time in UTC with 0 or 3 decimals", text);
  auto part = [&](size_t at, size_t size) { return parse_number<int>(text.substr(at, size)); };
  return sys_days(year(part(0, 4)) / part(5, 2) / part(8, 2)) + hours(part(11, 2)) +
         minutes(part(14, 2)) + seconds(part(17, 2)) +
         milliseconds(text.size() == 24 ? part(20, 3) : 0);
}

double to_number(dom::element value) {
  if (value.is_string()) {
    return text_value(value);
  }
  return value.is_bool() ? static_cast<double>(bool(value)) : double(value);
}

void add_event(dom::object event, Answer& answer) {
  std::string_view device = event["device"];
  Time time = parse_time(event["ts"]);
  for (auto [field, value] : event) {
    if (field != "device" && field != "ts") {
      answer.push_back({series_of(device, field), time, to_number(value)});
    }
  }
}

void add_latest(dom::object entry, Answer& answer) {
  std::string_view device = entry["device"];
  for (auto [field, reading] : dom::object(entry["fields"])) {
    answer.push_back(
        {series_of(device, field), parse_time(reading["ts"]), to_number(reading["value"])});
  }
}

void add_bucket(dom::object row, std::string_view function, Answer& answer) {
  Time start = parse_time(row["ts"]);
  for (auto [field, results] : dom::object(row["fields"])) {
    answer.push_back({series_of("", field), start, double(results[function])});
  }
}

void add_item(const Query& query, dom::object item, Answer& answer) {
  if (query.kind == kRaw) {
    add_event(item, answer);
  } else if (query.kind == kLatest) {
    add_latest(item, answer);
  } else {
    add_bucket(item, query.kind == kMax ? "max" : "mean", answer);
  }
}

// The peer drops the labels that an aggregate spans, and the name unless asked to keep it.
uint64_t peer_series(const Query& query, dom::object labels) {
  constexpr std::string_view kMeasurement = "m_";
  bool aggregated = query.kind == kMax || query.kind == kMean;
  std::string_view device = aggregated ? "" : std::string_view(labels["device"]);
  if (!query.field.empty()) {
    return series_of(device, query.field);
  }
  return series_of(device, std::string_view(labels["__name__"]).substr(kMeasurement.size()));
}

void add_peer_export(const Query& query, dom::object line, Answer& answer) {
  uint64_t series = peer_series(query, line["metric"]);
  dom::array times = line["timestamps"];
  dom::array values = line["values"];
  require(times.size() == values.size(), "a series has unlike numbers of times and values");
  auto value = values.begin();
  for (int64_t time : times) {
    answer.push_back({series, Time(milliseconds(time)), double(*value)});
    ++value;
  }
}

// The peer names a bucket by its end.
void add_peer_result(const Query& query, dom::object result, Answer& answer) {
  uint64_t series = peer_series(query, result["metric"]);
  auto add = [&](dom::element sample) {
    answer.push_back({series, Time(seconds(int64_t(sample.at(0))) - query.every),
                      parse_number<double>(sample.at(1))});
  };
  if (query.kind == kLatest) {
    add(result["value"]);
    return;
  }
  for (dom::element sample : dom::array(result["values"])) {
    add(sample);
  }
}

// No cell that the benchmark asks for is quoted.
std::vector<std::string_view> cells_of(std::string_view line) {
  return split_list(line.substr(0, line.find('\n')));
}

}  // namespace

Answer read_tablesalt_answer(const Query& query, std::string_view body) {
  dom::parser parser;
  const char* list = query.kind == kRaw ? "events" : query.kind == kLatest ? "devices" : "rows";
  Answer answer;
  for (dom::object item : dom::array(parse(parser, body)[list])) {
    add_item(query, item, answer);
  }
  return answer;
}

Answer read_ndjson_answer(const Query& query, std::string_view body) {
  dom::parser parser;
  Answer answer;
  for (std::string_view line : split_lines(body)) {
    add_item(query, parse(parser, line), answer);
  }
  return answer;
}

// The first column is the device or the group. A column of times holds for those after it, which
// are named by their fields, with a suffix such as `.mean` except in events.
Answer read_csv_answer(const Query& query, std::string_view body) {
  const std::vector<std::string_view> lines = split_lines(body);
  const std::vector<std::string_view> header = cells_of(lines.at(0));
  Answer answer;
  for (std::string_view line : std::span(lines).subspan(1)) {
    const std::vector<std::string_view> cells = cells_of(line);
    const std::string_view device = header.at(0) == "device" ? cells.at(0) : "";
    Time time;
    for (size_t i = 1; i < header.size(); ++i) {
      const std::string_view name = header[i];
      if (name == "ts" || name.ends_with(".ts")) {
        time = parse_time(cells.at(i));
      } else {
        answer.push_back(
            {series_of(device, query.kind == kRaw ? name : name.substr(0, name.rfind('.'))), time,
             parse_number<double>(cells.at(i))});
      }
    }
  }
  return answer;
}

std::vector<std::string> read_names(std::string_view format, std::string_view body) {
  dom::parser parser;
  std::vector<std::string> names;
  auto add = [&](dom::element item) {
    names.emplace_back(item.is_string() ? std::string_view(item)
                                        : std::string_view(item["device"]));
  };
  if (format == "json") {
    for (auto [key, member] : dom::object(parse(parser, body))) {
      if (member.is_array()) {
        for (dom::element item : dom::array(member)) {
          add(item);
        }
      }
    }
    return names;
  }
  const std::vector<std::string_view> lines = split_lines(body);
  for (size_t i = format == "csv" ? 1 : 0; i < lines.size(); ++i) {
    if (format == "csv") {
      names.emplace_back(cells_of(lines[i]).at(0));
    } else {
      add(parse(parser, lines[i]));
    }
  }
  return names;
}

Answer read_sql_answer(std::string_view body) {
  constexpr size_t kUpToMilliseconds = 23;
  dom::parser parser;
  Answer answer;
  for (dom::array row : dom::array(parse(parser, body)["rows"])) {
    std::string time(std::string_view(row.at(1)).substr(0, kUpToMilliseconds));
    answer.push_back({series_of(row.at(0), row.at(2)), parse_time(time + 'Z'), double(row.at(3))});
  }
  return answer;
}

size_t read_tablesalt_accepted(std::string_view body) {
  dom::parser parser;
  return uint64_t(parse(parser, body)["accepted"]);
}

std::string read_tablesalt_token(std::string_view body) {
  dom::parser parser;
  return std::string(std::string_view(parse(parser, body)["token"]));
}

std::vector<Tablet> read_tablesalt_tablets(std::string_view body) {
  dom::parser parser;
  std::vector<Tablet> tablets;
  for (dom::object tablet : dom::array(parse(parser, body)["tablets"])) {
    tablets.push_back({uint64_t(tablet["events_written"]), uint64_t(tablet["runs"])});
  }
  return tablets;
}

size_t read_tablesalt_count(std::string_view body) {
  dom::parser parser;
  double count = 0;
  for (dom::object row : dom::array(parse(parser, body)["rows"])) {
    for (auto [field, results] : dom::object(row["fields"])) {
      count += double(results["count"]);
    }
  }
  return static_cast<size_t>(count);
}

Answer read_peer_answer(const Query& query, std::string_view body) {
  dom::parser parser;
  Answer answer;
  if (query.kind == kRaw) {
    for (std::string_view line : split_lines(body)) {
      add_peer_export(query, parse(parser, line), answer);
    }
  } else {
    for (dom::object result : dom::array(parse(parser, body)["data"]["result"])) {
      add_peer_result(query, result, answer);
    }
  }
  return answer;
}

size_t read_peer_count(std::string_view body) {
  dom::parser parser;
  return parse_number<size_t>(parse(parser, body).at_pointer("/data/result/0/value/1"));
}

}  // namespace tablesalt::bench
