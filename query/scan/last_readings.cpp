#include "query/scan/last_readings.h"

#include <algorithm>

namespace tablesalt {
namespace {

constexpr size_t kNodeBytes = 128;
constexpr std::string_view kFewerFields = "name fewer fields or devices";

}  // namespace

LastReadings::LastReadings(const Reading& reading, Selection selection, Key from)
    : filter_{std::move(selection)},
      scan_(reading, filter_, {.part = Part::summary, .from = std::move(from)}),
      memory_(reading.context()) {}

const DeviceState* LastReadings::next() {
  if (!has_device()) {
    return nullptr;
  }
  read_device();
  if (device_ < batch_.device_count()) {
    return &state_;
  }
  kept_.clear();
  kept_bytes_ = 0;
  for (keep_readings(); has_device() && batch_.device(device_) == state_.device; keep_readings()) {
    read_device();
  }
  state_.readings.clear();
  for (auto& [field, kept] : kept_) {
    kept.value.text = kept.text;
    state_.readings.push_back({field, kept.time, kept.value});
  }
  return &state_;
}

bool LastReadings::has_device() {
  if (device_ == batch_.device_count()) {
    batch_ = scan_.next().value_or(Batch());
    cells_ = RowCells(batch_);
    device_ = 0;
  }
  return !batch_.empty();
}

void LastReadings::read_device() {
  const Range rows = batch_.rows_of(device_);
  state_.device = batch_.device(device_++);
  state_.last_time = batch_.times[rows.end - 1];
  places_.clear();
  for (size_t row = cells_.dense() ? rows.end - 1 : rows.begin; row < rows.end; ++row) {
    cells_.for_each(row, [&](size_t index, size_t cell) {
      const Column& column = batch_.columns[index];
      if (cell + 1 == column.size() || column.rows[cell + 1] >= rows.end) {
        places_.emplace_back(index, cell);
      }
    });
  }
  if (!cells_.dense()) {
    std::ranges::sort(places_);
  }
  state_.readings.clear();
  for (const auto& [index, cell] : places_) {
    const Column& column = batch_.columns[index];
    state_.readings.push_back({column.name, batch_.times[column.rows[cell]], column.value(cell)});
  }
}

void LastReadings::keep_readings() {
  for (const LastReading& reading : state_.readings) {
    const auto [place, added] = kept_.try_emplace(std::string(reading.field));
    kept_bytes_ += (added ? kNodeBytes + reading.field.size() : 0) + reading.value.text.size() -
                   place->second.text.size();
    place->second = {reading.time, reading.value, std::string(reading.value.text)};
  }
  if (kept_bytes_ > kBatchWeight) {
    memory_.hold(kept_bytes_, kFewerFields);
  }
}

}  // namespace tablesalt
