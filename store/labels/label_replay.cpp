#include "store/labels/label_replay.h"

#include "store/labels/label_effects.h"

namespace tablesalt {

void LabelReplay::add(Position position, const Mutation& mutation) {
  if (mutation.kind() != Mutation::Kind::labels) {
    return;
  }
  gathered_.emplace_back(position, Mutation::parse(mutation.bytes()));
  gathered_bytes_ += mutation.bytes().size();
  if (gathered_bytes_ >= 1 * MiB) {
    apply();
  }
}

void LabelReplay::apply() {
  if (gathered_.empty()) {
    return;
  }
  std::vector<LabelEffects::Cause> causes;
  causes.reserve(gathered_.size());
  for (const auto& [position, mutation] : gathered_) {
    causes.push_back({position, &mutation});
  }
  Snapshot before = contents_.snapshot();
  before.position = causes.back().position;
  contents_.active().apply(before.position, LabelEffects::of(causes, before).rows);
  gathered_.clear();
  gathered_bytes_ = 0;
}

}  // namespace tablesalt
