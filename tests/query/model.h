#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

// What each query means, worked out in the plainest way from an ordered map. Answers are the lines
// of `format=ndjson&time_format=ns`.
namespace tablesalt::testing {

struct EventId {
  std::string device;
  Nanos time = 0;
  uint32_t seq = 0;

  auto operator<=>(const EventId&) const = default;
};

struct ModelValue {
  std::string json;
  std::optional<double> number;
};

using ModelFields = std::map<std::string, ModelValue>;
using Model = std::map<EventId, ModelFields>;
using ModelLabels = std::map<std::string, std::map<std::string, std::string>>;  // by device

struct Where {
  std::string field;
  std::string comparison;
  ModelValue operand;
};

// The parameters that routes share. Empty ones are left out.
struct Question {
  std::vector<std::string> devices;
  std::string prefix;
  std::string start_device;
  std::string end_device;
  Nanos from = kDawn;
  Nanos to = kDusk;
  std::vector<std::string> fields;
  std::vector<Where> conditions;
  std::map<std::string, std::string> labels;
  const ModelLabels* labelled = nullptr;  // as they are when it is answered

  std::string query() const;
};

struct Aggregation {
  std::vector<std::string> functions;
  std::string group;
  std::string fill;
  std::vector<Nanos> bucket_starts;  // none without `every`
  Nanos now = 0;
};

// An item of a listing, with its place in the order.
struct Item {
  EventId id;
  std::string line;
};

bool comes_before(const EventId& a, const EventId& b, std::string_view order);

// Deletes what a question without conditions is about.
void erase_from(Model& model, const Question& question);

std::vector<Item> events_in(const Model& model, const Question& question, std::string_view order);
std::vector<Item> latest_in(const Model& model, const Question& question);
std::vector<Item> devices_in(const Model& model, const Question& question, Nanos silent_since);
std::string fields_in(const Model& model, const Question& question);
std::string aggregate_of(const Model& model, const Question& question, const Aggregation& how);

}  // namespace tablesalt::testing
