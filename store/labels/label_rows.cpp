#include "store/labels/label_rows.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tablesalt {
namespace {

std::string whole_key(const Label& label, std::string_view device) {
  std::string key;
  key.reserve(label.name.size() + label.value.size() + device.size() + 3);
  key.append(1, '\1').append(label.name).append(1, '\0').append(label.value).append(1, '\0');
  return key.append(device);
}

}  // namespace

std::vector<Labels> labels_by_row(const Batch& batch) {
  std::vector<Labels> labels(batch.size());
  for_each_label(batch, [&](size_t row, std::string_view name, std::string_view value) {
    labels[row].set(name, value);
  });
  return labels;
}

IndexRow::IndexRow(const Label& label, std::string_view device) : key(whole_key(label, device)) {
  if (key.size() > kWholeBytes) {
    rest = key.substr(kWholeBytes);
    key.replace(kWholeBytes, rest.size(), fmt::format("{:016x}", stable_hash(rest)));
  }
}

IndexRange::IndexRange(const Label& label) : label_(label), lead_(whole_key(label, {})) {}

DeviceSet IndexRange::keys_of(const DeviceSet& devices) const {
  DeviceSet keys;
  if (devices.list()) {
    std::vector<std::string> listed;
    std::ranges::transform(*devices.list(), std::back_inserter(listed),
                           [&](const std::string& device) { return IndexRow(label_, device).key; });
    keys.narrow_to(std::move(listed));
  } else {
    keys.narrow_to_prefix(lead_.substr(0, IndexRow::kWholeBytes));
    keys.narrow_from((lead_ + devices.first()).substr(0, IndexRow::kWholeBytes));
    if (devices.end()) {
      const std::string end = lead_ + *devices.end();
      keys.narrow_before(end.size() <= IndexRow::kWholeBytes
                             ? end
                             : end.substr(0, IndexRow::kWholeBytes) + '\xff');
    }
  }
  return keys;
}

void IndexRange::collect(const Batch& rows, const DeviceSet& devices,
                         std::vector<std::string>& found) const {
  const Column* const rests = rows.find(IndexRow::kCell);
  std::string key;
  for (size_t cell = 0; rests != nullptr && cell < rests->size(); ++cell) {
    const Value rest = rests->value(cell);
    key.assign(rows.device(rests->rows[cell]).substr(0, IndexRow::kWholeBytes)).append(rest.text);
    // A value may have a NUL, but a device has none.
    if (rest.type != Type::text || !key.starts_with(lead_) || key.rfind('\0') >= lead_.size()) {
      continue;
    }
    const std::string_view device = std::string_view(key).substr(lead_.size());
    if (devices.contains(device)) {
      found.emplace_back(device);
    }
  }
}

std::string void_key(Position position) { return fmt::format("\2{}", position); }

}  // namespace tablesalt
