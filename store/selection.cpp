#include "store/selection.h"

#include <algorithm>
#include <iterator>

namespace tablesalt {
namespace {

template <typename T>
void sort_unique(std::vector<T>& items) {
  if (!std::ranges::is_sorted(items)) {
    std::ranges::sort(items);
  }
  items.erase(std::ranges::unique(items).begin(), items.end());
}

bool matches(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) {
    return pattern == text;
  }
  if (!text.starts_with(pattern.substr(0, star))) {
    return false;
  }
  text.remove_prefix(star);
  for (;;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) {
      return text.ends_with(pattern);
    }
    const size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) {
      return false;
    }
    text.remove_prefix(found + star);
  }
}

}  // namespace

void DeviceSet::narrow_to(std::vector<std::string> devices) {
  std::erase_if(devices, [&](const std::string& device) { return !contains(device); });
  sort_unique(devices);
  list_ = std::make_shared<const std::vector<std::string>>(std::move(devices));
}

void DeviceSet::narrow_to_prefix(std::string_view prefix) {
  narrow_from(prefix);
  std::string end(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
  if (!end.empty()) {
    ++end.back();
    narrow_before(end);
  }
}

void DeviceSet::narrow_from(std::string_view first) {
  if (first > first_) {
    first_ = first;
    trim_list();
  }
}

void DeviceSet::narrow_before(std::string_view end) {
  if (!end_ || end < *end_) {
    end_ = end;
    trim_list();
  }
}

void DeviceSet::intersect(const DeviceSet& other) {
  narrow_from(other.first_);
  if (other.end_) {
    narrow_before(*other.end_);
  }
  if (other.list_) {
    narrow_to(*other.list_);
  }
}

void DeviceSet::trim_list() {
  if (list_ && !list_->empty() && (list_->front() < first_ || (end_ && list_->back() >= *end_))) {
    narrow_to(*std::exchange(list_, nullptr));
  }
}

std::optional<std::string_view> DeviceSet::seek(std::string_view device) const {
  if (list_) {
    const auto found = std::lower_bound(list_->begin(), list_->end(), device);
    return found == list_->end() ? std::nullopt : std::optional<std::string_view>(*found);
  }
  device = std::max<std::string_view>(device, first_);
  return end_ && device >= *end_ ? std::nullopt : std::optional(device);
}

bool DeviceSet::overlaps(const DeviceSet& other) const {
  for (auto mine = seek({}); mine;) {
    const auto theirs = other.seek(*mine);
    if (!theirs || theirs == mine) {
      return theirs.has_value();
    }
    mine = seek(*theirs);
  }
  return false;
}

bool DeviceSet::includes(const DeviceSet& other) const {
  if (other.list_) {
    return std::ranges::all_of(*other.list_, [&](const auto& device) { return contains(device); });
  }
  return !list_ && first_ <= other.first_ && (!end_ || (other.end_ && *other.end_ <= *end_));
}

std::vector<size_t> DeviceSet::tablets_among(size_t tablets) const {
  std::vector<size_t> salts(list_ ? list_->size() : tablets);
  for (size_t i = 0; i < salts.size(); ++i) {
    salts[i] = list_ ? salt_of((*list_)[i], tablets) : i;
  }
  sort_unique(salts);
  return salts;
}

DeviceSet DeviceSet::in_tablet(size_t tablet, size_t tablets) const {
  DeviceSet part = *this;
  if (list_) {
    auto members = std::make_shared<std::vector<std::string>>();
    std::ranges::copy_if(*list_, std::back_inserter(*members), [&](const std::string& device) {
      return salt_of(device, tablets) == tablet;
    });
    part.list_ = std::move(members);
  }
  return part;
}

bool DeviceSet::operator==(const DeviceSet& other) const {
  return first_ == other.first_ && end_ == other.end_ &&
         (list_ == other.list_ || (list_ && other.list_ && *list_ == *other.list_));
}

FieldSet FieldSet::none() {
  FieldSet fields;
  fields.all_ = false;
  return fields;
}

FieldSet FieldSet::named(const std::vector<std::string>& names) {
  FieldSet fields = none();
  fields.names_ = names;
  sort_unique(fields.names_);
  return fields;
}

FieldSet FieldSet::starting_with(const std::vector<std::string>& prefixes) {
  FieldSet fields = none();
  for (const std::string& prefix : prefixes) {
    if (prefix.empty()) {
      return {};
    }
    fields.add_pattern(prefix + '*');
  }
  return fields;
}

FieldSet FieldSet::stored() {
  FieldSet fields;
  fields.has_mark_ = true;
  return fields;
}

void FieldSet::add_name(std::string name) {
  const auto place = std::ranges::lower_bound(names_, name);
  names_.insert(place, std::move(name));
}

void FieldSet::add_pattern(std::string pattern) {
  if (pattern.find('*') == std::string::npos) {
    add_name(std::move(pattern));
  } else {
    patterns_.push_back(std::move(pattern));
  }
}

bool FieldSet::contains(std::string_view field) const {
  if (field == kBareMark) {
    return has_mark_;
  }
  return all_ || std::binary_search(names_.begin(), names_.end(), field) ||
         std::ranges::any_of(patterns_,
                             [&](const std::string& pattern) { return matches(pattern, field); });
}

std::optional<Key> Selection::seek(KeyView key) const {
  std::string next_device;
  if (key.time >= to) {
    next_device = std::string(key.device) + '\0';
    key = {next_device};
  }
  const auto device = devices.seek(key.device);
  if (!device || from >= to) {
    return std::nullopt;
  }
  return Key(std::max(key, KeyView{*device, from}));
}

void put_selection(Bytes& out, const Selection& selection) {
  const auto& [devices, from, to, fields] = selection;
  put_sized(out, devices.first());
  if (put_flag(out, devices.end().has_value())) {
    put_sized(out, *devices.end());
  }
  if (put_flag(out, devices.list() != nullptr)) {
    put_texts(out, *devices.list());
  }
  put_signed(out, from);
  put_signed(out, to);
  if (put_flag(out, !fields.is_all())) {
    put_texts(out, fields.names());
    put_texts(out, fields.patterns());
  }
}

Selection take_selection(Decoder& in) {
  Selection selection;
  auto& [devices, from, to, fields] = selection;
  devices.narrow_from(in.sized());
  if (in.flag()) {
    devices.narrow_before(in.sized());
  }
  if (in.flag()) {
    devices.narrow_to(take_texts(in));
  }
  from = in.signed_varint();
  to = in.signed_varint();
  if (in.flag()) {
    fields = FieldSet::none();
    for (std::string& name : take_texts(in)) {
      fields.add_name(std::move(name));
    }
    for (std::string& pattern : take_texts(in)) {
      fields.add_pattern(std::move(pattern));
    }
  }
  return selection;
}

}  // namespace tablesalt
