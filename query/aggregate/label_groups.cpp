#include "query/aggregate/label_groups.h"

#include "store/labels/label_rows.h"

namespace tablesalt {

LabelGroups::LabelGroups(const Reading& reading, const std::string& name)
    : tablets_(reading.snapshot().tablets()), memory_(reading.context()) {
  const Filter filter{
      {.devices = reading.filter().selection.devices, .fields = FieldSet::named({name})}};
  // Labels are in no tablet, but naming one keeps the scan to this shard.
  Scan scan(reading, filter, {.part = Part::labels, .tablet = 0});
  while (const auto batch = scan.next()) {
    for_each_label(*batch, [&](size_t row, std::string_view, std::string_view value) {
      const std::string_view device = batch->device(row);
      Bytes& entries = tablets_[salt_of(device, tablets_.size())];
      put_sized(entries, device);
      put_sized(entries, value);
    });
    size_t bytes = 0;
    for (const Bytes& entries : tablets_) {
      bytes += entries.capacity();
    }
    memory_.hold(bytes, "narrow it with prefix or label");
  }
}

std::string_view LabelGroups::Finder::group_of(std::string_view device) {
  for (Decoder in(entries); !in.done(); entries = in.rest()) {
    const int order = in.sized().compare(device);
    const std::string_view value = in.sized();
    if (order >= 0) {
      return order == 0 ? value : std::string_view();
    }
  }
  return {};
}

}  // namespace tablesalt
