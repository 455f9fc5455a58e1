#include "store/erase/retention.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/time_writer.h"

namespace tablesalt {

const ColumnFamily* Retention::family_of(std::string_view field) const {
  const auto found = std::ranges::find_if(
      families, [&](const ColumnFamily& family) { return family.fields.contains(field); });
  return found == families.end() ? nullptr : &*found;
}

uint64_t Retention::fingerprint() const {
  Bytes rules;
  put_signed(rules, max_age.value_or(-1));
  for (const ColumnFamily& family : families) {
    put_selection(rules, {.fields = family.fields});
    put_signed(rules, family.max_age.value_or(-1));
  }
  return stable_hash(rules.view());
}

std::vector<std::string> Retention::describe(Nanos now) const {
  const auto older_than = [&](Nanos age) {
    return fmt::format("from before {}, and later ones as they reach that age",
                       format_time(saturate(__int128{floor_div(now, kSecond)} * kSecond - age)));
  };
  std::vector<std::string> sentences;
  for (const ColumnFamily& family : families) {
    std::vector<std::string> fields = family.fields.names();
    std::ranges::copy(family.fields.patterns(), std::back_inserter(fields));
    std::ranges::transform(fields, fields.begin(), excerpt);
    const std::string subject = fmt::format("the family {} removes readings of {}",
                                            excerpt(family.name), fmt::join(fields, ", "));
    if (family.max_age) {
      sentences.push_back(fmt::format("{} {}", subject, older_than(*family.max_age)));
    }
    if (family.max_versions) {
      sentences.push_back(fmt::format("{} beyond the newest {} of each device and field", subject,
                                      *family.max_versions));
    }
  }
  if (max_age) {
    sentences.push_back(fmt::format("retention removes all readings{} {}",
                                    families.empty() ? "" : " that no family gives a max_age",
                                    older_than(*max_age)));
  }
  return sentences;
}

Expiry::Expiry(std::shared_ptr<const Retention> rules, Nanos now)
    : rules_(std::move(rules)), now_(now), earliest_(default_cutoff()), latest_(earliest_) {
  for (const ColumnFamily& family : rules_->families) {
    if (family.max_age) {
      earliest_ = std::min(earliest_, cutoff_at(family.max_age, now));
      latest_ = std::max(latest_, cutoff_at(family.max_age, now));
    }
  }
}

Nanos Expiry::cutoff(std::string_view field) const {
  const ColumnFamily* const family = rules_ ? rules_->family_of(field) : nullptr;
  return family != nullptr && family->max_age ? cutoff_at(family->max_age, now_) : default_cutoff();
}

std::vector<Selection> Expiry::since(Nanos earlier, TimeSpan span) const {
  std::vector<Selection> expired;
  if (span.first >= latest_) {
    return expired;
  }
  const auto add = [&](std::optional<Nanos> age, const FieldSet& fields) {
    Selection times{.from = cutoff_at(age, earlier), .to = cutoff_at(age, now_)};
    if (times.from < times.to && times.overlaps(span)) {
      expired.emplace_back(std::move(times)).fields = fields;
    }
  };
  add(rules_->max_age, {});
  for (const ColumnFamily& family : rules_->families) {
    add(family.max_age, family.fields);
  }
  return expired;
}

}  // namespace tablesalt
