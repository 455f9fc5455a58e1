#pragma once

#include <string>

#include "base/temp_dir.h"
#include "http/message.h"
#include "ingest/json_body.h"
#include "ingest/label_body.h"
#include "query/aggregate/aggregate.h"
#include "query/list/devices.h"
#include "query/list/events.h"
#include "query/list/fields.h"
#include "query/list/latest.h"
#include "store/store.h"
#include "tests/support/commit.h"

namespace tablesalt::testing {

// The time at which everything here happens.
constexpr Nanos kNow = 1'735'689'600 * kSecond;  // 2025-01-01

// The parameters of a target such as `/v1/events?device=a`.
inline Parameters parameters_of(std::string_view target) {
  return http::Request{.target = std::string(target)}.parameters();
}

// What POST /v1/events, or a preset, makes of a body.
inline Parsed parse_events(std::string_view text, std::string_view query = "",
                           std::string_view preset = "") {
  Parameters parameters = parameters_of("?" + std::string(query));
  Bytes body(text);
  Stamper stamper;
  return parse_json_body(body, WriteOptions::take_from(parameters, {}, kNow, preset), stamper);
}

// A store in a temporary folder, with the way in and the way out but no server.
class LocalStore {
 public:
  explicit LocalStore(StoreOptions options = {}, size_t read_bytes = 192 * MiB)
      : memory(read_bytes), store(in_folder(std::move(options))) {}

  // Throws the first refusal.
  void write(std::string_view body, std::string_view query = "") {
    Parsed parsed = parse_events(body, query);
    if (!parsed.refusals.empty()) {
      throw Error(parsed.refusals.front().error);
    }
    commit(std::move(parsed.mutation));
  }

  // Takes the body of POST /v1/labels.
  void label(std::string_view body) {
    for (Mutation& mutation : parse_label_merges(body)) {
      commit(std::move(mutation));
    }
  }

  // Takes the parameters of a delete.
  void erase(std::string_view query) {
    Parameters parameters = parameters_of("?" + std::string(query));
    ReadRequest request(parameters, {}, kNow);
    request.take_devices_and_times(parameters);
    request.take_fields(parameters);
    QueryContext context(timeout, memory, helpers_, abandoned);
    const Reading reading(store.snapshot(), request.filter, Part::rows, context);
    commit(Mutation::erase(reading.filter().selection));
  }

  void commit(Mutation mutation) { testing::commit(store, std::move(mutation)); }

  // Takes a target without its `/v1/`, such as `latest?device=a`.
  std::unique_ptr<Query> start(std::string_view target) {
    const Planner planner = target.starts_with("events")    ? plan_events
                            : target.starts_with("latest")  ? plan_latest
                            : target.starts_with("devices") ? plan_devices
                            : target.starts_with("fields")  ? plan_fields
                                                            : plan_aggregate;
    return start(planner, target);
  }

  std::unique_ptr<Query> start(const Planner& planner, std::string_view target) {
    Parameters parameters = parameters_of(target);
    Plan plan = planner(parameters, ReadRequest(parameters, {}, kNow));
    parameters.refuse_others();
    return std::make_unique<Query>(
        std::move(plan), store.snapshot(),
        std::make_unique<QueryContext>(timeout, memory, helpers_, abandoned));
  }

  std::string read(std::string_view target) { return rest_of(*start(target)); }

  static std::string rest_of(Query& query) {
    std::string text;
    for (bool more = true; more;) {
      Bytes piece;
      more = query.next(piece);
      text.append(piece.view());
    }
    return text;
  }

  TempDir folder;
  MemoryBudget memory;
  Store store;
  std::chrono::nanoseconds timeout = std::chrono::minutes(10);
  std::atomic<bool> abandoned = false;

 private:
  StoreOptions in_folder(StoreOptions options) const {
    options.folder = folder.path();
    return options;
  }

  ThreadPool helpers_{"read-helper", 2};
};

}  // namespace tablesalt::testing
