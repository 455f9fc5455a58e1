#include "tests/store/label_model.h"

#include <algorithm>

#include "store/labels/label_change.h"
#include "store/labels/label_rows.h"

namespace tablesalt::testing {
namespace {

std::string etag_of(const LabelMap& map) {
  Labels labels;
  for (const auto& [name, value] : map) {
    labels.set(name, value);
  }
  return labels.etag();
}

Relabel random_change(Dice& dice) {
  Relabel change{fmt::format("d{}", dice.below(6))};
  for (size_t edits = dice.below(4); edits > 0; --edits) {
    auto& value = change.edits[fmt::format("name{}", dice.below(3))];
    if (!dice.one_in(3)) {
      value = std::string(dice.one_in(5) ? 300 : dice.below(3), 'v');
    }
  }
  return change;
}

// Without what is removed, and the marks of void mutations.
Rows live_rows(const Snapshot& snapshot, Part part) {
  Rows rows = scan(snapshot, {}, {.part = part});
  for (auto& [key, cells] : rows) {
    std::erase_if(cells, [](const auto& cell) {
      return cell.second.type != Type::text || cell.first == kVoidCell;
    });
  }
  std::erase_if(rows, [](const auto& row) { return row.second.empty(); });
  return rows;
}

}  // namespace

Mutation label_mutation(const Relabels& changes) {
  LabelMutationBuilder builder;
  for (const Relabel& given : changes) {
    const auto etag = given.expects ? std::optional(etag_of(*given.expects)) : std::nullopt;
    LabelChange change{.device = given.device, .replaces = given.replaces, .if_match = etag};
    for (const auto& [name, value] : given.edits) {
      change.edits.push_back({name, value});
    }
    builder.add(change);
  }
  return std::move(builder).finish();
}

Relabels LabelModel::random_changes(Dice& dice, size_t most) const {
  Relabels changes(dice.one_in(2) ? 1 : 1 + dice.below(most));
  std::ranges::generate(changes, [&] { return random_change(dice); });
  if (Relabel& only = changes.front(); changes.size() == 1) {
    only.replaces = true;
    if (const auto known = devices_.find(only.device); !dice.one_in(3)) {
      only.expects = known != devices_.end() && dice.one_in(2) ? known->second : LabelMap();
    }
  }
  return changes;
}

bool LabelModel::apply(Position position, const Relabels& changes) {
  const Relabel& first = changes.front();
  if (first.expects) {
    is_void_[position] = *first.expects != devices_[first.device];
    if (is_void_[position]) {
      return false;
    }
  }
  for (const Relabel& change : changes) {
    LabelMap& labels = devices_[change.device];
    std::erase_if(labels, [&](const auto& label) {
      return change.replaces || change.edits.contains(label.first);
    });
    for (const auto& [name, value] : change.edits) {
      if (value) {
        labels[name] = *value;
      }
    }
  }
  return true;
}

::testing::AssertionResult LabelModel::matches(const Snapshot& snapshot) const {
  for (const auto& [position, is_void] : is_void_) {
    if (snapshot.is_void(position) != is_void) {
      return ::testing::AssertionFailure() << "is_void(" << position << ") is not " << is_void;
    }
  }
  Rows rows;
  Rows index;
  for (const auto& [device, labels] : devices_) {
    for (const auto& [name, value] : labels) {
      rows[{device, 0}][name] = Value::string(value);
      const IndexRow row({name, value}, device);
      index[{row.key, 0}][std::string(IndexRow::kCell)] = Value::string(row.rest);
    }
  }
  const auto same = same_rows(rows, live_rows(snapshot, Part::labels));
  return same ? same_rows(index, live_rows(snapshot, Part::label_index)) : same;
}

}  // namespace tablesalt::testing
