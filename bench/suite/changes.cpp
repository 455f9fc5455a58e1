#include <fmt/core.h>

#include <deque>
#include <future>
#include <thread>

#include "bench/report/markdown.h"
#include "bench/require.h"
#include "bench/server/tablesalt.h"
#include "bench/suite/intake.h"
#include "bench/suite/suites.h"
#include "tests/support/raw_connection.h"

namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;

// Reads the change feed on one connection, from its present end on, and counts the writes.
class Follower {
 public:
  explicit Follower(const Server& server) : client_(server.client()) { read("limit=1"); }

  const std::string& cursor() const { return cursor_; }
  void go_back_to(std::string cursor) { cursor_ = std::move(cursor); }

  size_t read(std::string_view parameters) {
    const http::Reply reply = client_.get(
        fmt::format("/v1/changes?{}{}{}", parameters, cursor_.empty() ? "" : "&cursor=", cursor_));
    require(reply.status == 200, "the feed replied {} {}", reply.status, reply.body);
    const std::string_view body = reply.body;
    const size_t end = body.rfind('"');
    const size_t start = body.rfind('"', end - 1) + 1;
    cursor_ = body.substr(start, end - start);
    size_t writes = 0;
    constexpr std::string_view kWrite = R"({"op":"write")";
    for (size_t at = body.find(kWrite); at != std::string::npos; at = body.find(kWrite, at + 1)) {
      ++writes;
    }
    return writes;
  }

  void read_exactly(size_t events, std::string_view parameters) {
    size_t got = 0;
    for (size_t page = 1; got < events && page > 0; got += page) {
      page = read(parameters);
    }
    require(got == events, "the feed gave {} of {} events", got, events);
  }

 private:
  http::Client client_;
  std::string cursor_;
};

// Requests that wait for a device that never writes, each with a connection of its own.
std::deque<testing::RawConnection> idle_waiters(const Server& server, size_t count) {
  std::deque<testing::RawConnection> waiters;
  while (waiters.size() < count) {
    waiters.emplace_back(server.port())
        .send("GET /v1/changes?device=silent&wait=5m HTTP/1.0\r\n\r\n");
  }
  return waiters;
}

void time_reading(Follower& follower, const std::string& start, size_t events, Side side,
                  Comparison& table) {
  for (const size_t limit : {100'000, 1000, 10}) {
    const size_t wanted = std::min(events, limit * 2000);
    follower.go_back_to(start);
    const Stopwatch watch;
    follower.read_exactly(wanted, fmt::format("limit={}", limit));
    table.add(side, Kind::kRate, fmt::format("pages of {}, changes/s", figure(limit)),
              static_cast<double>(wanted) / watch.seconds());
  }
}

void feed(const Options& options) {
  const PerSide<Fleet> fleets = {scaled_fleet(options), scaled_fleet(options, Fleet().ticks / 20)};
  print_heading("Reading the change feed");
  Comparison table(figure(fleets[kSubject].events()) + " events",
                   figure(fleets[kBaseline].events()) + " events");
  for (Side side : {kSubject, kBaseline}) {
    Tablesalt server(options, {}, {{"TABLESALT_CHANGE_RETENTION", "1d"}});
    Follower follower(server);
    const std::string start = follower.cursor();
    measure_intake(server, build_workload(fleets[side].history(), Encoding::kJson).batches);
    for (int round = 0; round < options.rounds(); ++round) {
      time_reading(follower, start, fleets[side].events(), side, table);
    }
  }
  table.print();
}

// From sending a write until a request that was waiting has it.
Samples time_delivery(const Server& server) {
  Follower follower(server);
  http::Client writer = server.client();
  Samples milliseconds;
  for (int i = 0; i < 100; ++i) {
    auto delivered =
        std::async(std::launch::async, [&] { follower.read_exactly(1, "wait=30s&device=d"); });
    std::this_thread::sleep_for(5ms);
    const Stopwatch watch;
    server.check_written(writer.post("/v1/events", R"({"device":"d","n":1})"), 1);
    delivered.get();
    milliseconds.add(watch.ms());
  }
  return milliseconds;
}

void long_poll(const Options& options) {
  constexpr size_t kWaiters = 200;
  print_heading("From a write to the request that waits for it");
  Comparison table(fmt::format("beside {} waiters", kWaiters), "alone");
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : {kSubject, kBaseline}) {
      const Tablesalt server(options);
      const auto waiters = idle_waiters(server, side == kSubject ? kWaiters : 0);
      const Samples milliseconds = time_delivery(server);
      table.add(side, Kind::kTime, "median, ms", milliseconds.median());
      table.add(side, Kind::kTime, "99th percentile, ms", milliseconds.p99());
    }
  }
  table.print();
}

// With the default settings, so it fails if the follower gets a 410.
void followed(const Options& options) {
  const Fleet fleet = scaled_fleet(options, Fleet().ticks / 2);
  const Workload workload = build_workload(fleet.history(), Encoding::kJson);
  print_heading(fmt::format("{} events in batches, and the change feed", figure(fleet.events())));
  Comparison table("with a follower", "without");
  for (int round = 0; round < options.rounds(); ++round) {
    for (Side side : {kSubject, kBaseline}) {
      Tablesalt server(options);
      std::future<void> following;
      if (side == kSubject) {
        following = std::async(std::launch::async, [&, follower = Follower(server)]() mutable {
          follower.read_exactly(fleet.events(), "limit=20000&wait=30s");
        });
      }
      record(measure_intake(server, workload.batches), side, table);
      if (following.valid()) {
        following.get();
      }
      check_stored(server, fleet, workload.stored);
    }
  }
  table.print();
}

}  // namespace

std::vector<Case> change_cases() {
  return {{"feed", feed}, {"long-poll", long_poll}, {"followed", followed}};
}

}  // namespace tablesalt::bench
