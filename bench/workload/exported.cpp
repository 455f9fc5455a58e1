#include "bench/workload/exported.h"

#include <simdjson.h>

#include <algorithm>
#include <set>
#include <utility>

#include "bench/workload/workload.h"

namespace tablesalt::bench {
namespace {

namespace dom = simdjson::dom;

class NumberReader {
 public:
  explicit NumberReader(const std::vector<std::string>& skipped)
      : skipped_(skipped.begin(), skipped.end()) {
    skipped_.insert({"ts", "seq"});
  }

  // An event with no readings, if the line has none to give.
  Event read(std::string_view line) {
    const dom::object object = parser_.parse(line.data(), line.size());
    Event event{
        .device = plain(object["device"]),
        .time = Time(std::chrono::milliseconds(static_cast<int64_t>(double(object["ts"]))))};
    if (!seen_.emplace(event.device, event.time).second) {
      return event;
    }
    for (auto [field, value] : object) {
      if (value.is_number() && !skipped_.contains(field)) {
        event.readings.push_back({plain(field), double(value)});
      }
    }
    return event;
  }

 private:
  // The view lasts as long as this object.
  std::string_view plain(std::string_view name) {
    std::string text(name);
    std::ranges::replace_if(
        text,
        [](char each) { return std::string_view(" ,=\"\\").find(each) != std::string_view::npos; },
        '_');
    return *names_.insert(std::move(text)).first;
  }

  dom::parser parser_;
  std::set<std::string, std::less<>> skipped_;
  std::set<std::string> names_;
  std::set<std::pair<std::string_view, Time>> seen_;
};

}  // namespace

History exported_numbers(std::string ndjson, std::vector<std::string> skipped_fields) {
  return [ndjson = std::move(ndjson), skipped = std::move(skipped_fields)](
             const DeviceFilter& chosen, const EventVisitor& visit) {
    NumberReader reader(skipped);
    for (std::string_view line : split_lines(ndjson)) {
      if (const Event event = reader.read(line); !event.readings.empty() && chosen(event.device)) {
        visit(event);
      }
    }
  };
}

}  // namespace tablesalt::bench
