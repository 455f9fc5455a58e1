#include "query/scan/labels.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "store/labels/label_rows.h"

namespace tablesalt {
namespace {

// What a string takes besides its text, with its share of the lists that a scan makes of it.
constexpr size_t kListedBytes = 96;
constexpr std::string_view kFewerDevices = "narrow it with prefix, or start_device and end_device";

// The search of the index for one label.
class Search {
 public:
  Search(const Reading& reading, const Label& label, const DeviceSet& devices)
      : devices_(devices),
        range_(label),
        filter_{{range_.keys_of(devices)}},
        scan_(reading, filter_, {.part = Part::label_index}),
        memory_(reading.context()) {}

  // Reads one batch, and returns whether there may be more.
  bool step() {
    const auto rows = scan_.next();
    if (!rows) {
      return false;
    }
    const size_t known = found_.size();
    range_.collect(*rows, devices_, found_);
    for (size_t i = known; i < found_.size(); ++i) {
      bytes_ += kListedBytes + found_[i].size();
    }
    memory_.hold(bytes_, kFewerDevices);
    return true;
  }

  // What it found. `memory` holds that from now on.
  DeviceSet finish(QueryMemory& memory) {
    memory_.count(0);
    memory.hold(bytes_, kFewerDevices);
    devices_.narrow_to(std::move(found_));
    return std::move(devices_);
  }

 private:
  DeviceSet devices_;
  IndexRange range_;
  Filter filter_;
  Scan scan_;
  QueryMemory memory_;
  std::vector<std::string> found_;
  size_t bytes_ = 0;
};

}  // namespace

LabelReader::LabelReader(const Reading& reading, DeviceSet devices, FieldSet names)
    : reading_(reading), filter_{{.devices = std::move(devices), .fields = std::move(names)}} {
  start_at({});
}

const Labels& LabelReader::of(std::string_view device) {
  // A device that is not in the next batch either may be far ahead.
  for (bool near = !batch_.empty(); ends_before(device); near = false) {
    if (!near) {
      start_at(device);
    }
    read_batch();
  }
  while (row_ < batch_.size() && batch_.device(row_) < device) {
    ++row_;
  }
  return row_ < batch_.size() && batch_.device(row_) == device ? labels_[row_] : none_;
}

std::optional<LabelReader::Labelled> LabelReader::next() {
  auto labelled = peek();
  row_ += labelled ? 1 : 0;
  return labelled;
}

std::optional<LabelReader::Labelled> LabelReader::peek() {
  while (!ended_) {
    if (row_ == batch_.size()) {
      read_batch();
    } else if (labels_[row_].empty()) {
      ++row_;
    } else {
      return Labelled{batch_.device(row_), labels_[row_]};
    }
  }
  return std::nullopt;
}

void LabelReader::start_at(std::string_view device) {
  scan_.emplace(reading_, filter_, ScanOptions{.part = Part::labels, .from = KeyView{device}});
}

void LabelReader::read_batch() {
  batch_ = scan_->next().value_or(Batch());
  ended_ = batch_.empty();
  labels_ = labels_by_row(batch_);
  row_ = 0;
}

bool LabelReader::ends_before(std::string_view device) const {
  return !ended_ && (batch_.empty() || batch_.last_key().device < device);
}

// The searches take turns until one ends. The other labels are then looked up on its devices alone.
DeviceSet with_labels(const Reading& reading, DeviceSet devices, std::span<const Label> labels,
                      QueryMemory& memory) {
  std::vector<Label> left(labels.begin(), labels.end());
  while (!left.empty()) {
    std::deque<Search> searches;
    for (size_t i = 0; i < (devices.list() ? 1 : left.size()); ++i) {
      searches.emplace_back(reading, left[i], devices);
    }
    size_t turn = 0;
    while (searches[turn].step()) {
      turn = (turn + 1) % searches.size();
    }
    devices = searches[turn].finish(memory);
    left.erase(left.begin() + static_cast<ptrdiff_t>(turn));
  }
  return devices;
}

}  // namespace tablesalt
