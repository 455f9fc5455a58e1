#include "tests/query/model.h"

#include <fmt/format.h>

#include <cmath>

#include "tests/query/naive_buckets.h"
#include "tests/support/local_store.h"
#include "tests/support/random.h"

namespace tablesalt::testing {
namespace {

// Forty days from 2024-10-01, in which the clocks of three of the zones change.
constexpr Nanos kStart = 1'727'740'800 * kSecond;
constexpr Nanos kStep = 5 * kMinute;
constexpr int64_t kSteps = 40 * kDay / kStep;
constexpr Nanos kStatesFrom = kStart + 5 * kDay;

std::string_view line_around(std::string_view text, size_t at) {
  const size_t start = text.substr(0, at).rfind('\n') + 1;
  return text.substr(start, text.find('\n', start) - start);
}

// With `rounding`, the results of functions may differ in their last digits. Times may not.
::testing::AssertionResult same(const std::string& got, const std::string& expected,
                                bool rounding = false) {
  const char* a = got.c_str();
  const char* b = expected.c_str();
  for (; *a == *b && *a != '\0'; ++a, ++b) {
    if (rounding && *a == ':' && !std::string_view(got.c_str(), a).ends_with(R"("ts")")) {
      char* a_end = nullptr;
      char* b_end = nullptr;
      const double x = std::strtod(a + 1, &a_end);
      const double y = std::strtod(b + 1, &b_end);
      if (a_end > a + 1 && b_end > b + 1 && std::abs(x - y) <= 1e-9 * (1 + std::abs(y))) {
        a = a_end - 1;
        b = b_end - 1;
      }
    }
  }
  return *a == *b ? ::testing::AssertionSuccess()
                  : ::testing::AssertionFailure()
                        << "\n     got " << line_around(got, a - got.c_str()) << "\nexpected "
                        << line_around(expected, b - expected.c_str());
}

std::string text_of(std::span<const Item> items) {
  std::string text;
  for (const Item& item : items) {
    text += item.line;
  }
  return text;
}

// A store and a model that are given the same writes and deletes: some compacted, some in runs that
// overlap, some in memory. The first days of `state` have expired. Two devices have more rows than
// a batch.
class QueryModel : public ::testing::Test {
 protected:
  using Listing = std::function<std::vector<Item>()>;

  explicit QueryModel(size_t read_bytes = 192 * MiB) : local_(options(), read_bytes) {
    write(14'000);
    local_.store.compact();
    for (int part = 0; part < 3; ++part) {
      write(3'000, part * kSteps / 4, (part + 2) * kSteps / 4);
      local_.store.flush();
    }
    write(3'000);
  }

  static StoreOptions options() {
    ColumnFamily family{.name = "states", .max_age = kNow - kStatesFrom};
    family.fields.add_name("state");
    return {.tablets = 3,
            .window = {.rows_per_device = 16, .min_rows = 2500},
            .retention = {.families = {family}},
            .clock = [] { return kNow; }};
  }

  std::string random_device() {
    if (random_.one_in(8)) {
      return fmt::format("small/{}", random_.below(150));
    }
    return random_.one_in(4) ? random_.pick({"a", "a/1/x", "a/10", "a0", "b/1", "水"})
                             : random_.pick({"a/1", "b/2"});
  }

  Nanos random_time(int64_t first_step = 0, int64_t end_step = kSteps) {
    const Nanos time = kStart + random_.between(first_step, end_step - 1) * kStep;
    return random_.one_in(10) ? time + random_.between(-1, 1) : time;
  }

  static ModelValue number(double value) { return {fmt::to_string(value), value}; }

  ModelValue random_value(std::string_view field) {
    const auto whole = static_cast<double>(random_.between(-40, 400));
    switch (field == "mixed" || field == "rare" ? random_.below(6) : 6) {
      case 0:
        return {fmt::format(R"("{}")", whole / 4), whole / 4};
      case 1:
        return whole > 100 ? ModelValue{"true", 1} : ModelValue{"false", 0};
      case 2:
        return number(whole / 7);
      case 3:
        return random_value("state");
      default:
        break;
    }
    if (field == "state") {
      return {random_.pick({R"("on")", R"("off")", R"("overheated_and_waiting_to_cool_down")"})};
    }
    return number(field == "meter" ? std::abs(whole) : whole / 10);
  }

  void write(size_t count, int64_t first_step = 0, int64_t end_step = kSteps) {
    constexpr auto kOdds = std::to_array<std::pair<const char*, size_t>>(
        {{"temp", 900}, {"meter", 500}, {"state", 300}, {"mixed", 300}, {"rare", 3}});
    std::string body;
    for (size_t i = 0; i < count; ++i) {
      EventId id{random_device(), random_time(first_step, end_step),
                 static_cast<uint32_t>(random_.one_in(10) ? random_.below(3) : 0)};
      ModelFields fields;
      for (const auto& [field, permille] : kOdds) {
        if (random_.below(1000) < permille) {
          fields[field] = random_value(field);
        }
      }
      // A key that is written both with and without readings may or may not outlast them.
      id.seq = fields.empty() ? 3 : id.seq;
      body += fmt::format(R"({{"device":"{}","ts":{},"seq":{})", id.device, id.time, id.seq);
      ModelFields& stored = model_[id];
      for (const auto& [field, value] : fields) {
        body += fmt::format(R"(,"{}":{})", field, value.json);
        stored[field] = value;
      }
      body += "}\n";
      if (id.time < kStatesFrom && stored.erase("state") > 0 && stored.empty()) {
        model_.erase(id);
      }
    }
    local_.write(body);
    relabel(1 + count / 40);
  }

  void relabel(size_t count) {
    std::string body;
    for (size_t i = 0; i < count; ++i) {
      const std::string device = random_device() + (random_.one_in(8) ? "/spare" : "");
      const auto [name, value] = random_label();
      const bool removes = random_.one_in(5);
      body += fmt::format(R"({{"device":"{}","labels":{{"{}":{}}}}})", device, name,
                          removes ? "null" : '"' + value + '"');
      labels_[device][name] = value;
      if (removes) {
        labels_[device].erase(name);
      }
    }
    local_.label(body);
  }

  std::pair<std::string, std::string> random_label() {
    return {random_.pick({"site", "model"}), random_.pick({"x", "xy"})};
  }

  // Half a day at most, which is often the last.
  void erase() {
    Question question = random_question(true, false);
    question.from = random_time(random_.one_in(2) ? kSteps - 100 : 0);
    question.to = question.from + random_.between(1, 144) * kStep;
    local_.erase(question.query());
    erase_from(model_, question);
  }

  void go_on_writing() {
    write(40);
    if (random_.one_in(8)) {
      erase();
    }
    if (random_.one_in(40)) {
      random_.one_in(4) ? local_.store.compact() : local_.store.flush();
    }
  }

  Question random_question(bool with_fields = true, bool with_conditions = true) {
    Question question{.labelled = &labels_};
    while (random_.one_in(4)) {
      question.labels.insert(random_label());
    }
    question.devices.resize(random_.one_in(3) ? 1 + random_.below(4) : 0);
    std::ranges::generate(question.devices, [&] { return random_device(); });
    question.prefix = random_.one_in(5) ? random_.pick({"a", "a/", "a/1", "small/1", "z"}) : "";
    question.start_device = random_.one_in(8) ? random_device() : "";
    question.end_device = random_.one_in(8) ? random_device() : "";
    const int64_t middle = random_.between(1, kSteps - 1);
    const int64_t reach = random_.one_in(3) ? 30 : kSteps;
    question.from = random_.one_in(2) ? random_time(middle - reach, middle) : kDawn;
    question.to = random_.one_in(2) ? random_time(middle, middle + reach) : kDusk;
    question.fields.resize(with_fields ? random_.below(3) : 0);
    std::ranges::generate(question.fields, [&] {
      return random_.pick({"temp", "meter", "state", "mixed", "rare", "m*", "*e", "*", "absent"});
    });
    while (with_conditions && random_.one_in(3)) {
      Where where{random_.pick({"temp", "meter", "state", "mixed"}),
                  random_.pick({"=", "!=", "<", "<=", ">", ">="})};
      where.operand = random_value(where.field);
      // In quotes it is text, whatever it looks like.
      where.operand.number = where.operand.json[0] == '"' ? std::nullopt : where.operand.number;
      question.conditions.push_back(where);
    }
    return question;
  }

  // Writes go on between the pieces of a reply, which must not see them.
  std::string read_during_writes(const std::string& target) {
    const auto query = local_.start(target);
    std::string text;
    for (bool more = true; more;) {
      go_on_writing();
      Bytes piece;
      more = query->next(piece);
      text.append(piece.view());
      most_bytes_ = std::max(most_bytes_, text.size());
    }
    return text;
  }

  // Each page is what follows the last one in the model of that moment.
  void check_pages(const std::string& target, const Listing& listing, std::string_view order) {
    const size_t limit = 1 + random_.below(random_.one_in(3) ? 5 : listing().size() + 1);
    std::optional<EventId> last;
    std::string cursor;
    for (int page = 0; page < 4; ++page, go_on_writing()) {
      std::vector<Item> rest = listing();
      std::erase_if(rest,
                    [&](const Item& item) { return last && !comes_before(*last, item.id, order); });
      const auto query = local_.start(fmt::format("{}&limit={}{}", target, limit, cursor));
      const std::string text = LocalStore::rest_of(*query);
      size_t count = std::min(limit, rest.size());
      if (pages_may_end_early_ && !text.empty()) {
        count = std::min<size_t>(count, std::ranges::count(text, '\n'));
      }
      ASSERT_TRUE(same(text, text_of({rest.data(), count}))) << "page " << page << " of " << limit;
      ASSERT_EQ(query->next_cursor().has_value(), count < rest.size());
      if (count == rest.size()) {
        return;
      }
      last = rest[count - 1].id;
      cursor = "&cursor=" + *query->next_cursor();
    }
  }

  void check(const std::string& target, const Listing& listing, std::string_view order = "device") {
    SCOPED_TRACE(target);
    const std::string expected = text_of(listing());
    ASSERT_TRUE(same(read_during_writes(target), expected));
    check_pages(target, listing, order);
  }

  void check_events(const std::string& order, int rounds) {
    for (int round = 0; round < rounds && !HasFailure(); ++round) {
      const Question question = round == 0 ? Question{.labelled = &labels_} : random_question();
      check(
          fmt::format("events?order={}&{}", order, question.query()),
          [&] { return events_in(model_, question, order); }, order);
    }
    EXPECT_GT(most_bytes_, MiB);
    EXPECT_EQ(local_.memory.used(), 0);
  }

  Random random_;
  Model model_;
  ModelLabels labels_;
  LocalStore local_;
  size_t most_bytes_ = 0;
  bool pages_may_end_early_ = false;
};

// Scans lose what they decoded ahead, and windows of time overflow.
class QueryModelInLittleMemory : public QueryModel {
 protected:
  QueryModelInLittleMemory() : QueryModel(6 * MiB) { pages_may_end_early_ = true; }
};

TEST_F(QueryModel, EventsByDeviceAgree) { check_events("device", 30); }
TEST_F(QueryModel, EventsByTimeAgree) { check_events("time", 30); }
TEST_F(QueryModel, EventsByReversedTimeAgree) { check_events("-time", 30); }

TEST_F(QueryModelInLittleMemory, EventsAgreeInEveryOrder) {
  for (const char* order : {"device", "time", "-time"}) {
    check_events(order, 6);
  }
}

TEST_F(QueryModel, LatestAgrees) {
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    const Question question = random_question();
    check("latest?" + question.query(), [&] { return latest_in(model_, question); });
  }
}

TEST_F(QueryModel, DevicesAgree) {
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    const Question question = random_question(false, false);
    const Nanos since = random_.one_in(2) ? random_time(kSteps * 9 / 10) : kDusk;
    check("devices?" + question.query() +
              (since == kDusk ? "" : fmt::format("&silent_for={}ns", kNow - since)),
          [&] { return devices_in(model_, question, since); });
  }
}

TEST_F(QueryModel, FieldsAgree) {
  for (int round = 0; round < 60; ++round) {
    const Question question = random_question(true, false);
    const std::string expected = fields_in(model_, question);
    ASSERT_EQ(read_during_writes("fields?" + question.query()), expected) << question.query();
  }
}

TEST_F(QueryModel, AggregatesAgree) {
  const std::vector<std::string> all_functions = {"count", "sum",   "min",    "max",
                                                  "mean",  "first", "last",   "p0",
                                                  "p50",   "p99.9", "stddev", "increase"};
  for (int round = 0; round < 150; ++round) {
    const Question question = random_question();
    Aggregation how{.group = random_.pick({"device", "all", "path:1", "label:site"}),
                    .fill = "none",
                    .now = kNow};
    std::ranges::copy_if(all_functions, std::back_inserter(how.functions),
                         [&](const std::string&) { return random_.one_in(3); });
    how.functions = how.functions.empty() ? all_functions : how.functions;
    std::string target = fmt::format("aggregate?{}&group={}&fn={}", question.query(), how.group,
                                     fmt::join(how.functions, ","));
    if (!random_.one_in(5)) {
      const std::string zone = random_.pick(
          {"UTC", "Europe/Berlin", "America/Havana", "Australia/Lord_Howe", "Asia/Kathmandu"});
      how.fill = random_.pick({"none", "none", "null", "previous", "linear", "-1.5"});
      const bool many_rows =
          how.fill != "none" && how.group == "device" && question.devices.empty();
      const std::string every = many_rows || random_.one_in(3)
                                    ? random_.pick({"3d", "1w", "1mo", "1y"})
                                    : random_.pick({"45m", "1h", "2h", "6h", "1d"});
      how.bucket_starts = naive_bucket_starts(*load_zone(zone), every);
      target += fmt::format("&every={}&tz={}&fill={}", every, zone, how.fill);
    }
    const std::string expected = aggregate_of(model_, question, how);
    ASSERT_TRUE(same(read_during_writes(target), expected, true)) << target;
  }
  EXPECT_GT(most_bytes_, 512 * KiB);
  EXPECT_EQ(local_.memory.used(), 0);
}

}  // namespace
}  // namespace tablesalt::testing
