#pragma once

#include <gtest/gtest.h>

#include <map>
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
Rows without_marks(Rows rows);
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

}  // namespace tablesalt::testing
