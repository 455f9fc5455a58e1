#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/key.h"

namespace tablesalt {

// A set of device ids: one range of them, or a list. It starts as all, and can only be narrowed.
class DeviceSet {
 public:
  void narrow_to(std::vector<std::string> devices);
  void narrow_to_prefix(std::string_view prefix);
  void narrow_from(std::string_view first);
  void narrow_before(std::string_view end);
  void intersect(const DeviceSet& other);

  // The least member that is not before `device`. The view lives as long as both.
  std::optional<std::string_view> seek(std::string_view device) const;
  bool contains(std::string_view device) const { return seek(device) == device; }

  bool overlaps(const DeviceSet& other) const;

  // Whether it is sure to have all of the other's members.
  bool includes(const DeviceSet& other) const;

  // The range that holds the members: from `first`, and before `end` if there is one.
  const std::string& first() const { return first_; }
  const std::optional<std::string>& end() const { return end_; }

  bool is_all() const { return first_.empty() && !end_ && !list_; }
  bool is_empty() const { return !seek({}); }

  // The sorted members, or null unless they are a list.
  const std::vector<std::string>* list() const { return list_.get(); }

  // The tablets that may hold members, and the members that one of them may hold.
  std::vector<size_t> tablets_among(size_t tablets) const;
  DeviceSet in_tablet(size_t tablet, size_t tablets) const;

  // Whether both have the same range and list.
  bool operator==(const DeviceSet& other) const;

 private:
  void trim_list();

  std::string first_;
  std::optional<std::string> end_;
  // It lies within the range. Copies share it, because a label can match a million devices.
  std::shared_ptr<const std::vector<std::string>> list_;
};

// The column in which the store marks the rows that were written with no reading. It merges and
// expires like a field of no family, and keeps such an event when the readings that share its key
// go, whether or not the two were merged first. It is not UTF-8, so no field has this name.
constexpr std::string_view kBareMark = "\xff";

// A set of field names. It starts as all.
class FieldSet {
 public:
  static FieldSet none();
  static FieldSet named(const std::vector<std::string>& names);

  // The fields that start with one of the prefixes, and more if one has a `*`.
  static FieldSet starting_with(const std::vector<std::string>& prefixes);

  // All fields and kBareMark, which no other set contains. Rows are copied with this one.
  static FieldSet stored();

  // Each has no effect on the set of all. In a pattern, `*` matches any text.
  void add_name(std::string name);
  void add_pattern(std::string pattern);

  bool is_all() const { return all_; }
  bool is_none() const { return !all_ && names_.empty() && patterns_.empty(); }
  bool contains(std::string_view field) const;

  bool operator==(const FieldSet&) const = default;

  // Those added. The names are sorted, and each pattern has a `*`.
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<std::string>& patterns() const { return patterns_; }

 private:
  bool all_ = true;
  bool has_mark_ = false;
  std::vector<std::string> names_;  // sorted
  std::vector<std::string> patterns_;
};

// Which cells a read or a delete is about.
struct Selection {
  DeviceSet devices;
  Nanos from = kDawn;  // inclusive
  Nanos to = kDusk;    // exclusive
  FieldSet fields;

  bool overlaps(TimeSpan span) const {
    return !span.empty() && span.first < to && span.last >= from;
  }

  // The least selected key that is not before `key`.
  std::optional<Key> seek(KeyView key) const;
};

void put_selection(Bytes& out, const Selection& selection);
Selection take_selection(Decoder& in);  // throws Error(damaged)

}  // namespace tablesalt
