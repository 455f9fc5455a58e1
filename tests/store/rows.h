#pragma once

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "store/mutation.h"
#include "store/snapshot/snapshot.h"

// What the store is compared with: rows in a plain ordered map.
namespace tablesalt::testing {

struct RowKey {
  std::string device;
  Nanos time = kDawn;
  uint64_t seq = 0;

  auto operator<=>(const RowKey&) const = default;
  KeyView view() const { return {device, time, seq}; }
};

// A Value that owns its text. Decimals are equal by their number, since blocks change their scale.
struct Cell {
  Type type = Type::integer;
  int64_t bits = 0;
  std::string text;

  Cell() = default;
  Cell(const Value& value);
  Value value() const { return {type, bits, text}; }
  bool operator==(const Cell& other) const;
};

using Cells = std::map<std::string, Cell>;
using Rows = std::map<RowKey, Cells>;
using Events = std::vector<std::pair<RowKey, Cells>>;

// Later events win, field by field. One with no reading leaves kBareMark.
void add(Rows& rows, const Events& events);
Rows selected(const Rows& rows, const Selection& selection, KeyView from = {});

// An event goes with its last reading.
void erase(Rows& rows, const Selection& selection);
void expire(Rows& rows, const Retention& rules, Nanos now);

ColumnFamily family_of(const std::string& pattern, std::optional<Nanos> max_age,
                       std::optional<size_t> max_versions = {});

// Each device's last key and each field's last reading: what a summary must preserve.
Rows last_readings(const Rows& rows);

// Says where they first differ. No scan may show the marks of the model.
::testing::AssertionResult same_rows(const Rows& model, const Rows& actual);

Mutation mutation_of(const Events& events);
Batch batch_of(const Rows& rows);

// These throw std::logic_error if a batch breaks its contract or the order of keys.
void append(Rows& rows, const Batch& batch);
Rows drain(Merge merge);
Rows scan(const Snapshot& snapshot, const Selection& selection = {},
          const ScanOptions& options = {});

// Seeded test data. Keys come from a space that is small enough for them to repeat.
class Dice {
 public:
  explicit Dice(uint64_t seed, size_t devices = 12, Nanos times = 300)
      : engine_(seed), devices_(devices), times_(times) {}

  uint64_t bits() { return engine_(); }
  size_t below(size_t bound) { return engine_() % bound; }
  bool one_in(size_t count) { return below(count) == 0; }
  std::string bytes(size_t size);

  int64_t integer();  // of any width, the extremes too
  Cell cell();        // of any type
  std::string device();
  Nanos time();
  RowKey key();
  Events events(size_t count);
  Rows rows(size_t most);
  Selection selection();

 private:
  std::mt19937_64 engine_;
  size_t devices_;
  Nanos times_;
};

// A suite that runs once for each seed. A failure prints it as GetParam().
using Seeded = ::testing::TestWithParam<int>;

// What `action` throws, if anything.
template <typename Action>
std::optional<Error> error_of(Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

::testing::AssertionResult is_error(const std::optional<Error>& error, Code code,
                                    std::string_view part_of_message = {});

}  // namespace tablesalt::testing
