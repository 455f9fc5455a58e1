#include "store/labels/labels.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/json_text.h"
#include "base/limits.h"
#include "store/encoding.h"

namespace tablesalt {
namespace {

bool is_name_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

std::optional<std::string_view> Labels::find(std::string_view name) const {
  const auto found = std::ranges::find(labels_, name, &Label::name);
  return found == end() ? std::nullopt : std::optional<std::string_view>(found->value);
}

void Labels::set(std::string_view name, std::optional<std::string_view> value) {
  const auto place = std::ranges::lower_bound(labels_, name, std::less(), &Label::name);
  const bool present = place != end() && place->name == name;
  if (value && present) {
    place->value = *value;
  } else if (value) {
    labels_.insert(place, {std::string(name), std::string(*value)});
  } else if (present) {
    labels_.erase(place);
  }
}

std::string Labels::etag() const {
  Bytes content;
  for (const Label& label : labels_) {
    put_sized(content, label.name);
    put_sized(content, label.value);
  }
  return fmt::format("{:016x}", stable_hash(content.view()));
}

void append_json(Bytes& out, const Labels& labels) {
  out.put('{');
  for (std::string_view separator; const Label& label : labels) {
    out.append(std::exchange(separator, ","));
    append_json_string(out, label.name);
    out.put(':');
    append_json_string(out, label.value);
  }
  out.put('}');
}

std::optional<Error> check_label_name(std::string_view name) {
  if (name.empty() || name.size() > kMaxLabelNameBytes || is_digit(name.front()) ||
      !std::ranges::all_of(name, is_name_character)) {
    return Error(Code::bad_label,
                 "{} is not a label's name: use 1 to {} ASCII letters, digits and _, and no digit "
                 "first",
                 excerpt(name), kMaxLabelNameBytes);
  }
  if (name == "device" || name == "field" || name.starts_with("__")) {
    return Error(Code::bad_label,
                 "{} is reserved: a label is not named device or field, and does not start with __",
                 excerpt(name));
  }
  return std::nullopt;
}

}  // namespace tablesalt
