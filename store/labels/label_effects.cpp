#include "store/labels/label_effects.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "store/labels/label_change.h"
#include "store/labels/label_rows.h"

namespace tablesalt {
namespace {

struct Step {
  Position position;
  LabelChange change;
};

// By device, and for each in the order of the log.
std::vector<Step> steps_of(std::span<const LabelEffects::Cause> causes) {
  std::vector<Step> steps;
  for (const auto& [position, mutation] : causes) {
    for (LabelChange& change : label_changes(*mutation)) {
      steps.push_back({position, std::move(change)});
    }
  }
  std::ranges::stable_sort(steps, {}, [](const Step& step) { return step.change.device; });
  return steps;
}

// The labels that the steps' devices have in a snapshot.
class OldLabels {
 public:
  OldLabels(const std::vector<Step>& steps, const Snapshot& snapshot) {
    std::vector<std::string> devices(steps.size());
    std::ranges::transform(steps, devices.begin(),
                           [](const Step& step) { return std::string(step.change.device); });
    Selection selection;
    selection.devices.narrow_to(std::move(devices));
    snapshot.scan(merge_, selection, {.part = Part::labels});
  }

  // Each of those devices is taken once, in rising order.
  Labels take(std::string_view device) {
    if (row_ == batch_.size()) {
      batch_ = merge_.next(Merge::Batches::any).value_or(Batch());
      labels_ = labels_by_row(batch_);
      row_ = 0;
    }
    return !batch_.empty() && batch_.device(row_) == device ? std::move(labels_[row_++]) : Labels();
  }

 private:
  Merge merge_;
  Batch batch_;
  std::vector<Labels> labels_;
  size_t row_ = 0;
};

void add_difference(LabelMutationBuilder& rows, std::string_view device, const Labels& before,
                    const Labels& after) {
  LabelChange own{device};
  for (const Label& label : before) {
    const auto now = after.find(label.name);
    if (now != label.value) {
      rows.add({IndexRow(label, device).key, {{IndexRow::kCell, std::nullopt}}});
    }
    if (!now) {
      own.edits.push_back({label.name, std::nullopt});
    }
  }
  for (const Label& label : after) {
    if (before.find(label.name) != label.value) {
      const IndexRow row(label, device);
      rows.add({row.key, {{IndexRow::kCell, row.rest}}});
      own.edits.push_back({label.name, label.value});
    }
  }
  if (!own.edits.empty()) {
    rows.add(own);
  }
}

}  // namespace

LabelEffects LabelEffects::of(std::span<const Cause> causes, const Snapshot& before) {
  const std::vector<Step> steps = steps_of(causes);
  OldLabels stored(steps, before);
  LabelMutationBuilder rows;
  std::map<Position, Error> refusals;
  for (auto step = steps.begin(); step != steps.end();) {
    const std::string_view device = step->change.device;
    const Labels old = stored.take(device);
    Labels labels = old;
    for (; step != steps.end() && step->change.device == device; ++step) {
      if (auto refusal = step->change.refusal(labels)) {
        refusals.emplace(step->position, std::move(*refusal));
        rows.add({void_key(step->position), {{kVoidCell, ""}}});
      } else {
        step->change.apply_to(labels);
      }
    }
    add_difference(rows, device, old, labels);
  }
  return {std::move(rows).finish(Mutation::Kind::label_rows), std::move(refusals)};
}

}  // namespace tablesalt
