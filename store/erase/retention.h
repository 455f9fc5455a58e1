#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/selection.h"

namespace tablesalt {

// A column family: some fields, and how much of their history to keep.
struct ColumnFamily {
  std::string name;
  FieldSet fields = FieldSet::none();
  std::optional<Nanos> max_age;
  std::optional<size_t> max_versions;  // for each device and field
};

// The rules by which readings go without a delete. By default there are none.
struct Retention {
  std::optional<Nanos> max_age;  // of fields whose family sets none, and of events with no reading
  std::vector<ColumnFamily> families;

  bool empty() const { return !max_age && families.empty(); }

  // The first family that has the field, or null.
  const ColumnFamily* family_of(std::string_view field) const;

  // Differs between rules under which different readings expire.
  uint64_t fingerprint() const;

  // One sentence for each rule, about what it removes from `now` on.
  std::vector<std::string> describe(Nanos now) const;
};

// The rules at one moment. A cutoff is the earliest time that has not expired.
class Expiry {
 public:
  Expiry() = default;
  Expiry(std::shared_ptr<const Retention> rules, Nanos now);

  const std::shared_ptr<const Retention>& rules() const { return rules_; }  // or null
  Nanos now() const { return now_; }

  Nanos cutoff(std::string_view field) const;
  Nanos default_cutoff() const { return rules_ ? cutoff_at(rules_->max_age, now_) : kDawn; }
  Nanos earliest_cutoff() const { return earliest_; }
  Nanos latest_cutoff() const { return latest_; }

  // They hold at least the readings within `span` that have expired since `earlier`.
  std::vector<Selection> since(Nanos earlier, TimeSpan span) const;

 private:
  static Nanos cutoff_at(std::optional<Nanos> age, Nanos now) {
    return age ? saturate(__int128{now} - *age) : kDawn;
  }

  std::shared_ptr<const Retention> rules_;
  Nanos now_ = kDawn;
  Nanos earliest_ = kDawn;
  Nanos latest_ = kDawn;
};

}  // namespace tablesalt
