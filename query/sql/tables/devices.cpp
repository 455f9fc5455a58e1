#include <array>

#include "query/scan/known_devices.h"
#include "query/sql/tables/table.h"
#include "query/sql/times.h"
#include "query/sql/values.h"

namespace tablesalt::sql {
namespace {

enum ColumnIndex { kDevice, kLastTs };

constexpr auto kColumns = std::to_array<TableColumn>(
    {{"device", "TEXT", Role::device}, {"last_ts", "TEXT COLLATE time"}});
constexpr std::array kOrder = {Role::device};

class DevicesCursor final : public TableCursor {
 public:
  using TableCursor::TableCursor;

  // A join from readings asks for the same device once for each of them.
  bool start(const Bounds& bounds) override {
    devices_.reset();
    const std::string* const only = bounds.devices.only();
    if (only != nullptr && *only == device_ && !device_.empty()) {
      ranges_.clear();
      return true;
    }
    ranges_ = bounds.devices.ranges();
    return next();
  }

  bool next() override {
    const KnownDevices::Device* found = nullptr;
    while (!devices_ || (found = devices_->next()) == nullptr) {
      if (ranges_.empty()) {
        return false;
      }
      devices_.emplace(execution_.reading(),
                       Selection{.devices = ranges_.front(), .fields = FieldSet::none()}, Key());
      ranges_.pop_front();
    }
    device_ = found->device;
    last_time_ = found->last_time;
    execution_.note_read(*this);
    return true;
  }

  void give(sqlite3_context* result, int column) override {
    if (column == kDevice) {
      give_text(result, device_);
    } else if (last_time_) {
      give_c_string(result, time_text_.of(*last_time_));
    }
  }

  void rest() override {
    if (devices_) {
      devices_->rest();
    }
  }

 private:
  Ranges ranges_;  // still to read
  std::optional<KnownDevices> devices_;
  std::string device_;
  std::optional<Nanos> last_time_;
  TimeText time_text_;
};

}  // namespace

const Table kDevicesTable{.name = "devices",
                          .columns = kColumns,
                          .order = kOrder,
                          .rows_a_device = 1,
                          .part = Part::summary,
                          .open = open_cursor<DevicesCursor>};

}  // namespace tablesalt::sql
