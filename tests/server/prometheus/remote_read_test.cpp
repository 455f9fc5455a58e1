#include "tests/support/remote_read.h"

#include <snappy.h>

#include <map>
#include <regex>

#include "base/time.h"
#include "tests/support/random.h"
#include "tests/support/test_server.h"

namespace tablesalt::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;

constexpr int64_t kStartMs = 1'700'000'000'000;
constexpr std::array kFormats = {RemoteFormat::samples, RemoteFormat::chunks};

class RemoteRead : public ServerTest {
 protected:
  http::Reply send(std::string_view body) const {
    http::Client client = server_->client();
    return post_remote_request(client, body);
  }

  RemoteResult read(const RemoteQuery& query, RemoteFormat format = RemoteFormat::chunks) const {
    return read_remote_reply(send(remote_request({query}, format)), 1).front();
  }

  void label(std::string_view device, std::string_view members) const {
    const std::string line = fmt::format(R"({{"device":"{}","labels":{{{}}}}})", device, members);
    ASSERT_EQ(post("/v1/labels", line).status, 200);
  }
};

// Series by their labels, each with its readings by nanosecond.
using Model = std::map<std::map<std::string, std::string>, std::map<Nanos, double>>;

bool holds(const RemoteMatcher& matcher, std::string_view value) {
  const bool is_met = matcher.op.ends_with('~')
                          ? std::regex_match(std::string(value), std::regex(matcher.value))
                          : value == matcher.value;
  return is_met == matcher.op.starts_with('=');
}

RemoteResult answer(const Model& model, const RemoteQuery& query) {
  RemoteResult result;
  for (const auto& [labels, readings] : model) {
    std::map<int64_t, double> samples;
    for (const auto& [time, value] : readings) {
      if (const int64_t ms = floor_div(time, kMillisecond);
          ms >= query.start_ms && ms <= query.end_ms) {
        samples[ms] = value;
      }
    }
    const RemoteSeries series{{labels.begin(), labels.end()}, {samples.begin(), samples.end()}};
    if (!samples.empty() && std::ranges::all_of(query.matchers, [&](const auto& matcher) {
          return holds(matcher, series.label(matcher.name));
        })) {
      result.push_back(series);
    }
  }
  std::ranges::sort(result, {}, [](const RemoteSeries& series) {
    return std::pair(series.label("device"), series.label("field"));
  });
  return result;
}

constexpr std::array kDevices = {"a", "a/1", "a/10", "a/2", "a.1", "b/1", "b|c", "c", "é/1"};
constexpr std::array kFields = {"temp", "temp.max", "t*", "rssi", ""};

// Steps of every width that a chunk has, and some within one millisecond.
Nanos random_step(Random& random) {
  constexpr std::array kMost = {kMillisecond, 8 * kSecond, kMinute, 8 * kMinute, kDay};
  return random.one_in(3) ? kSecond : random.between(1, random.among(kMost));
}

double random_value(Random& random) {
  switch (random.below(4)) {
    case 0:
      return 1;
    case 1:
      return static_cast<double>(random.between(-300, 300)) / 100;
    case 2:
      return std::bit_cast<double>(std::bit_cast<uint64_t>(1.0) + random.below(8));
    default:
      return std::bit_cast<double>(random.bits() & ~(uint64_t{1} << 52));  // never infinite
  }
}

RemoteMatcher random_matcher(Random& random) {
  const std::string op = random.pick({"=", "!=", "=~", "=~", "!~"});
  const auto choose = [&](std::string name, const auto& literals,
                          std::initializer_list<std::string_view> regexes) {
    return RemoteMatcher{std::move(name), op,
                         op.ends_with('~') ? random.pick(regexes) : random.among(literals)};
  };
  switch (random.below(7)) {
    case 0:
      return choose("__name__", std::array{"tablesalt_reading", "up"}, {"tablesalt_.*", "reading"});
    case 1:
    case 2:
      return choose("field", kFields,
                    {"temp", "temp.*", R"((temp\.max|t\*))", "t.+", "", ".*s.*", "rssi|", "emp"});
    case 3:
      return choose(random.pick({"site", "Zone", "env", "absent"}), std::array{"lyon", "oslo", ""},
                    {"lyon", "lyon|oslo", ".+", ".*", "l.*", "oslo|"});
    default:
      return choose("device", kDevices,
                    {"a", "a/.*", "a.1", R"(a\.1)", R"((a/1|b\|c))", "(a)|(c)", "^a/1$", "(?:a|c)",
                     "(a|b)/.*", ".*1", ".*", "é/.+", "a/1.?", "b|c", "1", R"(a/\d+)", "a/10?"});
  }
}

RemoteQuery random_query(Random& random, const Model& model) {
  RemoteQuery query;
  for (size_t count = random.below(4); count > 0; --count) {
    query.matchers.push_back(random_matcher(random));
  }
  for (int64_t* bound : {&query.start_ms, &query.end_ms}) {
    if (random.one_in(2)) {
      const Nanos time = random.among(random.among(model).second).first;
      *bound = floor_div(time, kMillisecond) + random.between(-1, 1);
    }
  }
  return query;
}

TEST_F(RemoteRead, GivesWhatAModelGivesInBothFormats) {
  start();
  Random random;
  Model model;
  for (const std::string device : kDevices) {
    std::map<std::string, std::string> labels{{"__name__", "tablesalt_reading"},
                                              {"device", device}};
    for (const char* name : {"Zone", "area", "env", "site"}) {
      if (random.one_in(2)) {
        label(device,
              fmt::format(R"("{}":"{}")", name, labels[name] = random.pick({"lyon", "oslo"})));
      }
    }
    Nanos time = random.one_in(3) ? -kDay : kStartMs * kMillisecond;
    for (size_t part = 0; part < 2; ++part) {
      std::string events;
      for (size_t count = random.below(500); count > 0; --count) {
        const std::string field = random.among(kFields);
        const double value = random_value(random);
        time += random_step(random);
        events += fmt::format(R"({{"device":"{}","ts":{},"{}":{}}})", device, time, field, value);
        auto series = labels;
        if (!field.empty()) {
          series["field"] = field;
        }
        model[series][time] = value;
      }
      ASSERT_EQ(post("/v1/events?precision=ns", events).status, 200);
      if (random.one_in(3)) {
        ASSERT_EQ(post("/v1/admin/compact").status, 200);
      }
    }
  }
  for (int round = 0; round < 150; ++round) {
    std::vector<RemoteQuery> queries;
    std::vector<RemoteResult> expected;
    for (size_t count = random.one_in(4) ? random.below(4) : 1; count > 0; --count) {
      expected.push_back(answer(model, queries.emplace_back(random_query(random, model))));
    }
    const http::Reply reply = send(remote_request(queries, random.among(kFormats)));
    ASSERT_TRUE(read_remote_reply(reply, queries.size()) == expected) << "in round " << round;
  }
}

TEST_F(RemoteRead, BooleansAndNumbersInTextAreSamplesAndOtherTextIsNot) {
  start();
  write(R"({"device":"d","ts":1700000000,"v":true,"state":"idle"}
           {"device":"d","ts":1700000001,"v":"2.5"}
           {"device":"d","ts":1700000001,"seq":1,"v":"broken"}
           {"device":"d","ts":1700000002,"v":1}
           {"device":"d","ts":1700000002,"seq":1,"v":18446744073709551615})");
  const RemoteResult result = read({});
  ASSERT_THAT(result, SizeIs(1));
  EXPECT_THAT(result[0].samples, ElementsAre(Pair(kStartMs, 1), Pair(kStartMs + 1000, 2.5),
                                             Pair(kStartMs + 2000, 0x1p64)));
}

TEST_F(RemoteRead, MatchersSpareTheHistoryOfOtherDevices) {
  constexpr size_t kRows = 4000;
  start({"--tablets", "1"});
  for (const char* device : {"a/1", "b/1", "b/2", "c/1", "d/1", "e/1", "f/1", "g/1"}) {
    write(numbered_events(device, kRows));
  }
  label("b/2", R"("site":"lyon")");
  ASSERT_EQ(post("/v1/admin/compact").status, 200);
  for (const RemoteMatcher& matcher : std::vector<RemoteMatcher>{{"device", "=", "b/2"},
                                                                 {"device", "=~", "(b/2|x)"},
                                                                 {"device", "=~", "b/2.*"},
                                                                 {"device", "=~", ".*2"},
                                                                 {"device", "!~", ".*1"},
                                                                 {"site", "=", "lyon"},
                                                                 {"site", "=~", "lyon|oslo"},
                                                                 {"site", "!=", ""}}) {
    SCOPED_TRACE(matcher.name + matcher.op + matcher.value);
    const double before = metric("rows_decoded_total");
    EXPECT_EQ(read({{matcher}}).at(0).samples.size(), kRows);
    EXPECT_LT(metric("rows_decoded_total") - before, 2 * kRows);
  }
}

TEST_F(RemoteRead, EveryDeviceOfALargeFleetComesOnce) {
  constexpr size_t kFleet = 20'000;
  start();
  std::string events;
  for (size_t i = 0; i < kFleet; ++i) {
    events += numbered_events(fmt::format("d{:05}", i), 1, i);
  }
  write(events);
  const RemoteResult result = read({{{"device", "!~", ".*0"}}});
  ASSERT_THAT(result, SizeIs(kFleet / 10 * 9));
  for (size_t i = 0; i < result.size(); ++i) {
    ASSERT_EQ(result[i].label("device"), fmt::format("d{:05}", i + i / 9 + 1));
  }
  EXPECT_EQ(std::ranges::count(get("/metrics/devices").body, '\n'), 2 * kFleet + 4);
}

TEST_F(RemoteRead, DeviceLargerThanMemoryStreamsInChunksAndIsRefusedAsSamples) {
  constexpr size_t kRows = 40'000;
  start({"--memory", "16MiB"});
  Random random;
  std::map<std::string, std::vector<std::pair<int64_t, double>>> written;
  std::string events;
  for (size_t n = 0; n < kRows; ++n) {
    events += fmt::format(R"({{"device":"d","ts":{})", kStartMs + n);
    for (char field = 'a'; field < 'k'; ++field) {
      const int64_t value = random.between(0, int64_t{1} << 49);
      written[{field}].emplace_back(kStartMs + n, value);
      events += fmt::format(R"(,"{}":{})", field, value);
    }
    events += "}\n";
    if (n % 2000 == 1999) {
      write(std::exchange(events, {}));
    }
  }
  ASSERT_EQ(post("/v1/admin/compact").status, 200);
  const RemoteResult result = read({{{"field", "!=", "e"}}});
  written.erase("e");
  ASSERT_THAT(result, SizeIs(written.size()));
  for (size_t i = 0; const auto& [field, samples] : written) {
    EXPECT_EQ(result[i].label("field"), field);
    EXPECT_TRUE(result[i++].samples == samples);
  }
  const http::Reply refused = send(remote_request({{}}, RemoteFormat::samples));
  EXPECT_EQ(refused.status, 413);
  EXPECT_THAT(refused.body, HasSubstr("ask for"));
  EXPECT_TRUE(read({{{"field", "=", "c"}}}, RemoteFormat::samples).at(0).samples == written["c"]);
}

TEST_F(RemoteRead, BadRequestsAreRefusedWithTheirCause) {
  using namespace std::string_literals;
  start();
  const auto snappy_of = [](const std::string& message) {
    std::string body;
    snappy::Compress(message.data(), message.size(), &body);
    return body;
  };
  const auto request_of = [](const std::vector<RemoteQuery>& queries) {
    return remote_request(queries, RemoteFormat::chunks);
  };
  const RemoteMatcher any{"device", "!=", ""};
  for (const auto& [body, status, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {"", 400, "snappy"},
           {R"({"queries":[]})", 400, "snappy"},
           {snappy_of("\x0a\x7f"), 400, "ReadRequest"},
           {snappy_of("\x10\x07"), 400, "must accept"},
           {request_of({{{{"device", "?", "d"}}}}), 400, "unknown type"},
           {request_of({{{{"device", "=~", "(d"}}}}), 400, "missing )"},
           {request_of({{{{"device", "=~", R"(\pL{1000})"}}}}), 400, "too large"},
           {request_of({{{{"device", "=", std::string(2 << 20, 'd')}}}}), 413, "bytes"},
           {request_of({{std::vector(65, any)}}), 413, "matchers"},
           {request_of(std::vector<RemoteQuery>(17)), 413, "queries"}}) {
    const http::Reply reply = send(body);
    EXPECT_EQ(reply.status, status) << reply.body;
    EXPECT_THAT(reply.body, HasSubstr(cause));
  }
  EXPECT_EQ(send(snappy_of("\x08\x01\x0a\x02\x18\x00"s)).status, 200);  // fields of other types
  EXPECT_EQ(post("/v1/events", snappy_of("{}"), {{"Content-Encoding", "snappy"}}).status, 415);
}

TEST_F(RemoteRead, ReplyIsNeverAlsoGzipped) {
  start();
  write(numbered_events("d", 1000));
  const http::Reply reply = post("/api/v1/read", remote_request({{}}, RemoteFormat::samples),
                                 {{"Accept-Encoding", "gzip"}});
  EXPECT_THAT(read_remote_reply(reply, 1).at(0).at(0).samples, SizeIs(1000));
}

// One such value would make Prometheus drop a whole result.
TEST_F(RemoteRead, NoNameOrValueThatPrometheusRefusesCanBeStored) {
  start();
  EXPECT_EQ(post("/v1/events?device=%FF", R"({"v":1})").status, 400);
  EXPECT_EQ(post("/v1/events?device=d&device_prefix=%FF", R"({"v":1})").status, 400);
  EXPECT_EQ(post("/v1/events?device=d", "{\"\xff\":1}").status, 400);
  EXPECT_EQ(post("/v1/events?device=d", R"({"\udc00":1})").status, 400);
  for (const char* members : {R"("a-b":"c")", R"("field":"c")", R"("__name__":"c")",
                              "\"a\":\"\xff\"", R"("a":"\udc00")"}) {
    const std::string line = fmt::format(R"({{"device":"d","labels":{{{}}}}})", members);
    EXPECT_EQ(post("/v1/labels", line).status, 400) << members;
  }
  EXPECT_THAT(read({}), IsEmpty());
}

}  // namespace
}  // namespace tablesalt::testing
