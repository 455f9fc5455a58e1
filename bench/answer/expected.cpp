#include "bench/answer/expected.h"

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_map>

namespace tablesalt::bench {
namespace {

struct ToNumber {
  double operator()(Decimal decimal) const { return decimal.number(); }
  double operator()(double number) const { return number; }
  double operator()(bool truth) const { return truth ? 1 : 0; }
  double operator()(std::string_view text) const { return text_value(text); }
};

// Calls `visit(event, field, value)` for each reading that the query selects, in time order.
template <typename Visit>
void select(const Query& query, const History& history, Visit visit) {
  auto chosen = [&](std::string_view device) { return query.covers(device); };
  history(chosen, [&](const Event& event) {
    if (!query.covers(event.time)) {
      return;
    }
    for (const Reading& reading : event.readings) {
      if (query.field.empty() || reading.field == query.field) {
        visit(event, reading.field, std::visit(ToNumber(), reading.value));
      }
    }
  });
}

Answer raw(const Query& query, const History& history) {
  Answer answer;
  select(query, history, [&](const Event& event, std::string_view field, double value) {
    answer.push_back({series_of(event.device, field), event.time, value});
  });
  return answer;
}

// Every device of a fleet sends every field in its last tick.
Answer latest(Query query, const History& history) {
  query.from = query.to - Fleet::kTick;
  return raw(query, history);
}

struct Bucket {
  long double sum = 0;
  size_t count = 0;
  double max = std::numeric_limits<double>::lowest();
};

Answer aggregate(const Query& query, const History& history) {
  std::map<Time, std::unordered_map<uint64_t, Bucket>> buckets;
  select(query, history, [&](const Event& event, std::string_view field, double value) {
    Bucket& bucket =
        buckets[event.time - (event.time - kEpoch) % query.every][series_of("", field)];
    bucket.sum += value;
    bucket.count += 1;
    bucket.max = std::max(bucket.max, value);
  });
  Answer answer;
  for (const auto& [start, by_series] : buckets) {
    for (const auto& [series, bucket] : by_series) {
      auto mean = static_cast<double>(bucket.sum / bucket.count);
      answer.push_back({series, start, query.kind == Query::Kind::kMax ? bucket.max : mean});
    }
  }
  return answer;
}

}  // namespace

Answer expected_answer(const Query& query, const History& history) {
  Answer answer = query.kind == Query::Kind::kRaw      ? raw(query, history)
                  : query.kind == Query::Kind::kLatest ? latest(query, history)
                                                       : aggregate(query, history);
  sort_points(answer);
  return answer;
}

}  // namespace tablesalt::bench
