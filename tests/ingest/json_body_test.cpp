#include <fmt/format.h>

#include "tests/support/local_store.h"
#include "tests/support/random.h"

namespace tablesalt::testing {
namespace {

using Texts = std::vector<std::string>;

// How a sender lays out its JSON.
struct Layout {
  std::string line_end;  // none keeps a document on one line
  std::string indent;

  std::string joined(char open, const Texts& members, char close, int depth) const {
    const auto new_line = [&](int level) {
      return line_end + fmt::to_string(fmt::join(Texts(level, indent), ""));
    };
    return fmt::format("{}{}{}{}{}", open, new_line(depth + 1),
                       fmt::join(members, "," + new_line(depth + 1)), new_line(depth), close);
  }
};

std::string random_event(Random& random, const Layout& layout, const std::string& device,
                         int depth = 0);

// Strings look like structure, and inner objects like events.
std::string random_value(Random& random, const Layout& layout, int depth) {
  if (depth < 4 && random.one_in(4)) {
    return random_event(random, layout, "inner", depth);
  }
  if (depth < 4 && random.one_in(4)) {
    Texts elements(random.below(3));
    std::ranges::generate(elements, [&] { return random_value(random, layout, depth + 1); });
    return layout.joined('[', elements, ']', depth);
  }
  return random.pick({"21.5", "-7", "1e300", "0.1234567890123456789", "18446744073709551615",
                      "true", "null", "NaN", R"("")", R"("é\u00e9\n")", R"("}],[{")", R"("\\")",
                      R"("{\"device\":\"x\"}")", R"("21.50")", R"("\ud83c\udf21\u0000")"});
}

std::string random_event(Random& random, const Layout& layout, const std::string& device,
                         int depth) {
  Texts members(random.below(4));
  for (std::string& member : members) {
    member = random.pick({R"("a":)", R"("b.c": )", R"("":)", R"("\"\t水":)", R"("Seq":)"});
    member += random_value(random, layout, depth + 1);
  }
  members.insert(members.begin() + random.between(0, std::ssize(members)),
                 fmt::format(R"("device":"{}")", device));
  return layout.joined('{', members, '}', depth);
}

Texts devices_in(const Parsed& parsed) {
  Texts devices;
  parsed.mutation.for_each_event(
      [&](std::string_view device, const auto&) { devices.emplace_back(device); });
  return devices;
}

Texts stored_from(std::string_view body) {
  try {
    const Parsed parsed = parse_events(body);
    EXPECT_GT(parsed.tally.rejected, 0) << body;
    return devices_in(parsed);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), Code::bad_json);
    return {};
  }
}

void expect_every_cut_to_store_nothing(Random& random, const std::string& document) {
  const std::string lead = random.pick({"", "", "\n", "  ", "\xef\xbb\xbf"});
  ASSERT_GT(parse_events(lead + document).tally.accepted, 0) << document;
  for (size_t size = 1; size < document.size(); ++size) {
    const std::string body = lead + document.substr(0, size);
    ASSERT_EQ(stored_from(body), Texts()) << body;
  }
}

TEST(JsonBody, LineCutAtAnyOffsetCostsOnlyItself) {
  Random random;
  for (int round = 0; round < 150; ++round) {
    const std::string line = random_event(random, {}, "cut");
    const std::string end = random.pick({"\n", "\r\n", "\n\n"});
    const std::string before = random_event(random, {}, "before") + end;
    const std::string after = end + random_event(random, {}, "after");
    for (size_t size = 1; size < line.size(); ++size) {
      const std::string cut = line.substr(0, size);
      for (const auto& [body, devices] : std::initializer_list<std::pair<std::string, Texts>>{
               {fmt::format("{}{}", before, cut), {"before"}},
               {fmt::format("{}{}{}", before, cut, after), {"before", "after"}},
               {fmt::format("{}{}{}", cut, after, after), {"after", "after"}}}) {
        ASSERT_EQ(stored_from(body), devices) << body;
      }
    }
  }
}

TEST(JsonBody, ManyCutLinesCostOnlyThemselvesAndKeepTheirIndexes) {
  Random random;
  for (int round = 0; round < 3000; ++round) {
    std::string body;
    Texts whole;
    std::vector<size_t> cut;
    for (size_t index = 0; index < 12; ++index) {
      std::string line = random_event(random, {}, std::to_string(index));
      // A body that starts with `{"a":[` may be one document of several lines.
      if (index > 0 && random.one_in(2)) {
        line.resize(1 + random.below(line.size() - 1));
        cut.push_back(index);
      } else {
        whole.push_back(std::to_string(index));
      }
      body += line + "\n";
    }
    SCOPED_TRACE(body);
    std::optional<Parsed> parsed;
    ASSERT_NO_THROW(parsed = parse_events(body));
    ASSERT_EQ(devices_in(*parsed), whole);
    std::vector<size_t> refused(parsed->refusals.size());
    std::ranges::transform(parsed->refusals, refused.begin(), &Refusal::index);
    ASSERT_EQ(refused, cut);
  }
}

TEST(JsonBody, CutOffArrayStoresNothing) {
  Random random;
  for (int round = 0; round < 150 && !HasFatalFailure(); ++round) {
    const Layout outer{random.pick({"", "\n", "\r\n"}), random.pick({"", "  ", "\t"})};
    const Layout inner = random.one_in(2) ? outer : Layout();
    Texts events(1 + random.below(3));
    std::ranges::generate(events, [&] { return random_event(random, inner, "element", 1); });
    expect_every_cut_to_store_nothing(
        random, random.one_in(2) ? outer.joined('[', events, ']', 0)
                                 : fmt::format("[{}]", fmt::join(events, "," + outer.line_end)));
  }
}

TEST(JsonBody, CutOffObjectOfSeveralLinesStoresNothing) {
  Random random;
  for (int round = 0; round < 150 && !HasFatalFailure(); ++round) {
    const Layout layout{random.pick({"\n", "\r\n"}), random.pick({"", "  ", "\t"})};
    Texts inner(1 + random.below(3));
    std::ranges::generate(inner, [&] { return random_event(random, {}, "inner"); });
    expect_every_cut_to_store_nothing(
        random, random.one_in(2) ? random_event(random, layout, "outer")
                                 : fmt::format(R"({{"device":"outer","parts":{}}})",
                                               layout.joined('[', inner, ']', 0)));
  }
}

TEST(JsonBody, NdjsonOutputIsInputThatReproducesTheData) {
  Random random;
  std::string body;
  for (int i = 0; i < 3000; ++i) {
    std::string event = random_event(random, {}, random.pick({"a", R"(\"\\)", "水", "007"}));
    const auto time = static_cast<Nanos>(random.bits()) / (random.one_in(2) ? 6 : kDusk / 9);
    // The keys that lose become fields, and must stay fields the second time.
    const std::string losers =
        random.pick({"", R"(,"device":1,"ts":2)", R"(,"TS":3,"time":4,"Device_ID":5)"});
    event.pop_back();
    body += fmt::format(R"({},"ts":{},"seq":{}{}}})", event, time, random.below(2) * 4294967295,
                        losers);
  }
  LocalStore first;
  first.write(body, "precision=ns");
  const std::string data = first.read("events?format=ndjson");
  ASSERT_GT(std::ranges::count(data, '\n'), 1000);
  for (const char* zone : {"UTC", "Africa/Monrovia"}) {
    LocalStore second;
    second.write(first.read(fmt::format("events?format=ndjson&order=-time&tz={}", zone)));
    EXPECT_TRUE(second.read("events?format=ndjson") == data) << zone;
  }
}

}  // namespace
}  // namespace tablesalt::testing
