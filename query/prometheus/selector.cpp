#include "query/prometheus/selector.h"

#include <algorithm>

namespace tablesalt {
namespace {

bool all_match(const std::vector<Matcher>& matchers, std::string_view value) {
  return std::ranges::all_of(matchers, [&](const Matcher& each) { return each.matches(value); });
}

void narrow_devices(DeviceSet& devices, const Matcher& matcher) {
  if (const auto* const ids = matcher.literals()) {
    devices.narrow_to(*ids);
  } else if (const auto bounds = matcher.bounds()) {
    devices.narrow_from(bounds->least);
    devices.narrow_before(bounds->most + '\0');
  }
}

// A FieldSet cannot be narrowed twice, so this goes by the first list, or else the longest prefix.
FieldSet fields_for(const std::vector<Matcher>& matchers) {
  std::string prefix;
  for (const Matcher& matcher : matchers) {
    if (const auto* const names = matcher.literals()) {
      return FieldSet::named(*names);
    }
    if (const auto bounds = matcher.bounds()) {
      const std::string shared(bounds->least.begin(),
                               std::ranges::mismatch(bounds->least, bounds->most).in1);
      prefix = shared.size() > prefix.size() ? shared : prefix;
    }
  }
  return FieldSet::starting_with({prefix});
}

}  // namespace

void Selector::add(Matcher matcher) {
  if (matcher.name() == "__name__") {
    wants_metric_ = wants_metric_ && matcher.matches(kReadingMetric);
  } else if (matcher.name() == "device") {
    of_device_.push_back(std::move(matcher));
  } else if (matcher.name() == "field") {
    of_field_.push_back(std::move(matcher));
  } else {
    of_labels_.push_back(std::move(matcher));
  }
}

Selection Selector::narrow(Selection selection) const {
  selection.from = std::max(selection.from, from);
  selection.to = std::min(selection.to, to);
  selection.fields = fields_for(of_field_);
  if (!wants_metric_ || selection.from >= selection.to) {
    selection.devices.narrow_to({});
  }
  for (const Matcher& matcher : of_device_) {
    narrow_devices(selection.devices, matcher);
  }
  return selection;
}

std::vector<Label> Selector::required_labels() const {
  std::vector<Label> labels;
  for (const Matcher& matcher : of_labels_) {
    const auto* const values = matcher.literals();
    if (values != nullptr && values->size() == 1 && !values->front().empty()) {
      labels.push_back({matcher.name(), values->front()});
    }
  }
  return labels;
}

bool Selector::wants_device(std::string_view device, const Labels& labels) const {
  return all_match(of_device_, device) &&
         std::ranges::all_of(of_labels_, [&](const Matcher& matcher) {
           return matcher.matches(labels.find(matcher.name()).value_or(""));
         });
}

bool Selector::wants_field(std::string_view field) const { return all_match(of_field_, field); }

}  // namespace tablesalt
