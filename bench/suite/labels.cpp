#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "bench/load/usage.h"
#include "bench/report/markdown.h"
#include "bench/report/samples.h"
#include "bench/require.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/suites.h"

namespace tablesalt::bench {
namespace {

constexpr size_t kDevicesAtSite = 100;
constexpr size_t kModels = 10;
constexpr size_t kLinesInBody = 100'000;

std::string device_at(size_t number) { return fmt::format("dev{:07}", number); }

// A site's devices lie all over the range of ids.
class LabelledFleet {
 public:
  LabelledFleet(const Options& options, size_t devices)
      : server_(options),
        sites_(std::max<size_t>(options.scaled(devices) / kDevicesAtSite, 1)),
        devices_(sites_ * kDevicesAtSite) {}

  void measure() {
    print_heading(fmt::format("Labels: {} devices with three each", figure(devices_)));
    print_columns({"", "tablesalt"});
    load("/v1/events", [](size_t) { return R"("ts":1700000000,"temp":1)"; });
    std::optional<MemoryWatch> memory(server_.pid());
    const double seconds = load("/v1/labels", [&](size_t i) {
      return fmt::format(R"("labels":{{"site":"s{}","model":"m{}","serial":"{}"}})", i % sites_,
                         i / sites_ % kModels, i);
    });
    print_row({"bulk merge, devices a second", figure(static_cast<double>(devices_) / seconds)});
    print_row({"peak memory meanwhile, MB", figure(memory->peak_mb())});
    memory.reset();
    server_.stop();
    const Stopwatch start;
    server_.start();
    print_row({"start, ms", figure(start.ms())});
    print_row({"memory after the start, MB", figure(MemoryWatch(server_.pid()).peak_mb())});
    time_put();
    time_query("label= for one device", "devices?label=serial:7", 1);
    time_query("label= for a site's latest", "latest?label=site:s0", kDevicesAtSite);
    time_query("two labels", "latest?label=model:m1&label=site:s0", kDevicesAtSite / kModels);
    time_query("label= for a tenth of the fleet", "latest?label=model:m1", devices_ / kModels);
    time_query("group=label:site", "aggregate?group=label:site", sites_);
    time_query("group=all, to compare", "aggregate?group=all", 1);
    time_query("all devices with their labels", "devices?prefix=dev", devices_);
  }

 private:
  // Posts a line for each device, and returns the seconds that the server took.
  template <typename Members>
  double load(std::string_view target, Members&& members_of) {
    double seconds = 0;
    for (size_t first = 0; first < devices_; first += kLinesInBody) {
      const size_t end = std::min(first + kLinesInBody, devices_);
      std::string body;
      for (size_t i = first; i < end; ++i) {
        body += fmt::format("{{\"device\":\"{}\",{}}}\n", device_at(i), members_of(i));
      }
      const Stopwatch watch;
      const http::Reply reply = server_.client().post(target, body);
      seconds += watch.seconds();
      server_.check_written(reply, end - first);
    }
    return seconds;
  }

  void time_put() {
    http::Client client = server_.client();
    Samples times;
    for (size_t i = 0; i < 100; ++i) {
      const std::string target = "/v1/labels?device=" + device_at(i * sites_);
      const http::Reply before = client.get(target);
      const std::string body = R"({"owner":"o",)" + before.body.substr(1);
      const Stopwatch watch;
      const http::Reply reply =
          client.request("PUT", target, body, {{"If-Match", std::string(before.header("ETag"))}});
      times.add(watch.ms());
      require(reply.status == 200, "{} gave {}", target, reply.body);
    }
    print_row({"one PUT with If-Match, ms", figure(times.median())});
  }

  void time_query(std::string_view name, std::string_view target, size_t lines) {
    Samples times;
    for (int round = 0; round < 5; ++round) {
      const Stopwatch watch;
      const std::string body = server_.get(fmt::format("/v1/{}&format=ndjson", target));
      times.add(watch.ms());
      const auto got = static_cast<size_t>(std::ranges::count(body, '\n'));
      require(got == lines, "{} gave {} lines and not {}", target, got, lines);
    }
    print_row({fmt::format("{}, ms", name), figure(times.median())});
  }

  Tablesalt server_;
  size_t sites_;
  size_t devices_;
};

Case labels_case(std::string name, size_t devices) {
  return {std::move(name),
          [devices](const Options& options) { LabelledFleet(options, devices).measure(); }};
}

}  // namespace

std::vector<Case> label_cases() {
  return {labels_case("labels-small", 1000), labels_case("labels-million", 1'000'000)};
}

}  // namespace tablesalt::bench
