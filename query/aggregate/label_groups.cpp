#include "query/aggregate/label_groups.h"

#include <utility>

#include "query/scan/labels.h"

namespace tablesalt {

LabelGroups::LabelGroups(const Reading& reading, const std::string& name)
    : memory_(reading.context()) {
  FieldSet names = FieldSet::none();
  names.add_name(name);
  LabelReader reader(reading, reading.filter().selection.devices, std::move(names));
  size_t held_bytes = 0;
  while (const auto labelled = reader.next()) {
    put_sized(entries_, labelled->device);
    put_sized(entries_, labelled->labels.begin()->value);
    if (entries_.capacity() > held_bytes) {
      memory_.hold(held_bytes = entries_.capacity(), "narrow it with prefix or label");
    }
  }
}

std::string_view LabelGroups::group_of(std::string_view device, size_t& place) const {
  for (Decoder in(entries_.view().substr(place)); !in.done();
       place = entries_.size() - in.rest().size()) {
    const int order = in.sized().compare(device);
    const std::string_view value = in.sized();
    if (order >= 0) {
      return order == 0 ? value : std::string_view();
    }
  }
  return {};
}

}  // namespace tablesalt
