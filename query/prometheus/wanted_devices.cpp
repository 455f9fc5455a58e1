#include "query/prometheus/wanted_devices.h"

namespace tablesalt {
namespace {

constexpr size_t kPageDevices = 8192;

}  // namespace

WantedDevices::WantedDevices(const Reading& reading, const Selector& selector, Selection selection)
    : selector_(selector), selection_(std::move(selection)), memory_(reading.context()) {
  DeviceSet& devices = selection_.devices;
  devices = with_labels(reading, devices, selector.required_labels(), memory_);
  if (selector.tests_labels()) {
    labels_.emplace(reading, devices);
  }
  if (selector.tests_devices() && !devices.list()) {
    summaries_.emplace(reading,
                       Selection{devices, selection_.from, selection_.to, FieldSet::none()},
                       Part::summary);
  }
}

std::optional<Selection> WantedDevices::next() {
  if (!selector_.tests_devices()) {
    return std::exchange(ended_, true) ? std::nullopt : std::optional(selection_);
  }
  std::vector<std::string> devices = summaries_ ? next_from_summaries() : next_from_list();
  if (devices.empty()) {
    return std::nullopt;
  }
  Selection page{.from = selection_.from, .to = selection_.to, .fields = selection_.fields};
  page.devices.narrow_to(std::move(devices));
  return page;
}

void WantedDevices::rest() {
  if (labels_) {
    labels_->rest();
  }
  if (summaries_) {
    summaries_->rest();
  }
}

bool WantedDevices::wants(std::string_view device) {
  static const Labels kNone;
  return selector_.wants_device(device, labels_ ? labels_->of(device) : kNone);
}

std::vector<std::string> WantedDevices::next_from_list() {
  const std::vector<std::string>& list = *selection_.devices.list();
  std::vector<std::string> page;
  for (; listed_ < list.size() && page.size() < kPageDevices; ++listed_) {
    if (wants(list[listed_])) {
      page.push_back(list[listed_]);
    }
  }
  return page;
}

std::vector<std::string> WantedDevices::next_from_summaries() {
  std::vector<std::string> page;
  for (; page.size() < kPageDevices && summaries_->has_rows(); summaries_->advance()) {
    if (summaries_->device() == last_) {
      continue;
    }
    last_ = summaries_->device();
    if (wants(last_)) {
      page.push_back(last_);
    }
  }
  return page;
}

}  // namespace tablesalt
