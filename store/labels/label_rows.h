#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/batch/batch.h"
#include "store/labels/labels.h"
#include "store/selection.h"

// The rows of the label tablet. All are at time 0, so each key has one row:
//
//   key                          cells
//   \1 name \0 value \0 device   rest: what was cut off a long key     the index
//   \2 position                  void                                  a mutation that did nothing
//   device                       one for each label
//
// No device starts with a control character. A cell that is not text stands for a removed one.
namespace tablesalt {

constexpr std::string_view kLeastDevice = " ";

// Calls visit(row, name, value) for each label in a batch, by name and then by row.
template <typename Visit>
void for_each_label(const Batch& batch, Visit&& visit) {
  for (const Column& column : batch.columns) {
    for (size_t cell = 0; cell < column.size(); ++cell) {
      if (column.types[cell] == Type::text) {
        visit(column.rows[cell], column.name, column.value(cell).text);
      }
    }
  }
}

// The labels in each of a batch's rows. A row whose labels were all removed has none.
std::vector<Labels> labels_by_row(const Batch& batch);

// A row of the index. A key that would be too long ends in a hash, and its cell has the rest.
struct IndexRow {
  static constexpr std::string_view kCell = "rest";
  static constexpr size_t kWholeBytes = kMaxDeviceBytes - 16;

  IndexRow(const Label& label, std::string_view device);

  std::string key;
  std::string rest;
};

// The index rows of one label.
class IndexRange {
 public:
  explicit IndexRange(const Label& label);

  // Keys that include those of the label on `devices`.
  DeviceSet keys_of(const DeviceSet& devices) const;

  // Appends the members of `devices` that have the label by these rows.
  void collect(const Batch& rows, const DeviceSet& devices, std::vector<std::string>& found) const;

 private:
  Label label_;
  std::string lead_;  // what comes before the device
};

constexpr std::string_view kVoidCell = "void";
std::string void_key(Position position);

}  // namespace tablesalt
