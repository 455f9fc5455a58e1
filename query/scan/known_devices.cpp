#include "query/scan/known_devices.h"

#include <utility>

namespace tablesalt {
namespace {

DeviceSet devices_from(DeviceSet devices, const Key& from) {
  devices.narrow_from(from.device);
  return devices;
}

}  // namespace

KnownDevices::KnownDevices(const Reading& reading, const Selection& selection, const Key& from)
    : takes_labels_alone_(selection.from == kDawn && selection.to == kDusk),
      writers_(reading, selection, from),
      labels_(reading, devices_from(selection.devices, from)) {}

const KnownDevices::Device* KnownDevices::next() {
  if (writer_ == nullptr && !writers_ended_) {
    writer_ = writers_.next();
    writers_ended_ = writer_ == nullptr;
  }
  const auto labelled = takes_labels_alone_ ? labels_.peek() : std::nullopt;
  if (labelled && (writer_ == nullptr || labelled->device <= writer_->device)) {
    device_.device = labelled->device;
    device_.labels = &labelled->labels;
    labels_.next();
  } else if (writer_ != nullptr) {
    device_.device = writer_->device;
    device_.labels = &labels_.of(device_.device);
  } else {
    return nullptr;
  }
  device_.last_time.reset();
  if (writer_ != nullptr && writer_->device == device_.device) {
    device_.last_time = std::exchange(writer_, nullptr)->last_time;
  }
  return &device_;
}

void KnownDevices::rest() {
  writers_.rest();
  labels_.rest();
}

}  // namespace tablesalt
