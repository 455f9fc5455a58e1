#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"

namespace tablesalt {

struct Label {
  std::string name;
  std::string value;

  auto operator<=>(const Label&) const = default;
};

// One device's labels, sorted by name.
class Labels {
 public:
  auto begin() const { return labels_.begin(); }
  auto end() const { return labels_.end(); }
  size_t size() const { return labels_.size(); }
  bool empty() const { return labels_.empty(); }

  std::optional<std::string_view> find(std::string_view name) const;

  // Without a value, it removes the label.
  void set(std::string_view name, std::optional<std::string_view> value);
  void clear() { labels_.clear(); }

  // Hexadecimal digits that follow from the labels alone, so every replica gives the same.
  std::string etag() const;

  bool operator==(const Labels&) const = default;

 private:
  std::vector<Label> labels_;
};

// Appends {"name":"value",…}.
void append_json(Bytes& out, const Labels& labels);

// Why a label cannot have this name, as an Error(bad_label).
std::optional<Error> check_label_name(std::string_view name);

}  // namespace tablesalt
