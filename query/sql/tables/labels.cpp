#include "query/scan/labels.h"

#include <array>

#include "query/sql/tables/table.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

enum ColumnIndex { kDevice, kName, kValue };

constexpr auto kColumns = std::to_array<TableColumn>({{"device", "TEXT", Role::device},
                                                      {"name", "TEXT", Role::label_name},
                                                      {"value", "TEXT", Role::label_value}});
constexpr std::array kOrder = {Role::device, Role::label_name};

// After this many look-ups of rising devices, one reader serves those that follow.
constexpr size_t kRisingLookUps = 8;

class LabelsCursor final : public TableCursor {
 public:
  explicit LabelsCursor(Execution& execution)
      : TableCursor(execution), memory_(execution.reading().context()) {}

  bool start(const Bounds& bounds) override {
    ranges_.clear();
    reader_.reset();
    if (const std::string* const device = bounds.devices.only()) {
      look_up(*device);
    } else {
      choose_devices(bounds);
    }
    label_ = labels_.begin();
    return settle();
  }

  bool next() override {
    ++label_;
    return settle();
  }

  void give(sqlite3_context* result, int column) override {
    give_text(result, column == kDevice ? device_ : column == kName ? label_->name : label_->value);
  }

  void rest() override {
    for (std::optional<LabelReader>* reader : {&reader_, &ahead_}) {
      if (*reader) {
        (*reader)->rest();
      }
    }
  }

 private:
  // A join asks for one device at a time, and mostly in order.
  void look_up(const std::string& device) {
    if (rising_ > 0 && device == device_) {
      return;
    }
    rising_ = device > device_ ? rising_ + 1 : 1;
    device_ = device;
    DeviceSet devices = execution_.visible();
    if (rising_ < kRisingLookUps) {
      ahead_.reset();
      devices.narrow_to({device});
      labels_ = LabelReader(execution_.reading(), std::move(devices)).of(device);
      return;
    }
    if (!ahead_) {
      ahead_.emplace(execution_.reading(), std::move(devices));
    }
    labels_ = ahead_->of(device);
    execution_.note_read(*this);
  }

  void choose_devices(const Bounds& bounds) {
    rising_ = 0;
    labels_.clear();
    names_ = bounds.label_names.as_fields();
    const std::string* const name = bounds.label_names.only();
    const std::string* const value = bounds.label_values.only();
    if (name != nullptr && value != nullptr) {
      const Label label{*name, *value};
      ranges_ = {with_labels(execution_.reading(), bounds.devices.set, {&label, 1}, memory_)};
    } else {
      ranges_ = bounds.devices.ranges();
    }
  }

  // Moves to the next device if this one has no more labels.
  bool settle() {
    while (label_ == labels_.end()) {
      if (const auto found = reader_ ? reader_->next() : std::nullopt) {
        device_ = found->device;
        labels_ = found->labels;
        label_ = labels_.begin();
        execution_.note_read(*this);
      } else if (ranges_.empty()) {
        return false;
      } else {
        reader_.emplace(execution_.reading(), std::move(ranges_.front()), names_);
        ranges_.pop_front();
      }
    }
    return true;
  }

  QueryMemory memory_;  // for the devices that the index gave
  Ranges ranges_;       // still to read
  FieldSet names_;
  std::optional<LabelReader> reader_;
  std::optional<LabelReader> ahead_;  // for look-ups
  size_t rising_ = 0;                 // 0 unless the labels are those of a look-up
  std::string device_;
  Labels labels_;
  decltype(labels_.begin()) label_;
};

}  // namespace

const Table kLabelsTable{.name = "labels",
                         .columns = kColumns,
                         .order = kOrder,
                         .rows_a_device = 4,
                         .part = Part::labels,
                         .open = open_cursor<LabelsCursor>};

}  // namespace tablesalt::sql
