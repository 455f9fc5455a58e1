#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/labels/labels.h"
#include "store/mutation.h"

// A mutation of Kind::labels has one event for each change. A cell of text sets the label of its
// name, and `false` removes it. The cells `__replace` and `__if_match` say the rest.
namespace tablesalt {

// What one event does to one device's labels. It owns none of its text.
struct LabelChange {
  struct Edit {
    std::string_view name;
    std::optional<std::string_view> value;  // or the label is removed
  };

  std::string_view device;
  std::vector<Edit> edits;
  bool replaces = false;  // the labels that it does not set are removed

  // The ETag that the labels must have, or the mutation is void. Such a change is its mutation's
  // only one.
  std::optional<std::string_view> if_match;

  // An Error(stale) if these are not the labels that it expects.
  std::optional<Error> refusal(const Labels& labels) const;
  void apply_to(Labels& labels) const;
};

// Error(stale).
Error stale_labels(std::string_view device);

// The changes of a mutation of Kind::labels, in order. They refer to its bytes.
std::vector<LabelChange> label_changes(const Mutation& mutation);
LabelChange label_change(EventRecord event, std::span<const std::string_view> names);

// Writes events whose cells are texts, or marks that a text is removed.
class LabelMutationBuilder {
 public:
  // The caller keeps devices, names and values within base/limits.h.
  void add(const LabelChange& change);

  Mutation finish(Mutation::Kind kind = Mutation::Kind::labels) && {
    return std::move(builder_).finish(kind);
  }

 private:
  void add_cell(std::string_view name, const Value& value);

  MutationBuilder builder_;
  std::map<std::string, uint32_t, std::less<>> numbers_;
};

}  // namespace tablesalt
