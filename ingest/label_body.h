#pragma once

#include <string_view>
#include <vector>

#include "store/labels/labels.h"
#include "store/mutation.h"

// Each throws an Error that names the first thing wrong with the body.
namespace tablesalt {

// A merge is cut into mutations of about this many labels, so that none holds up other writers for
// long or overfills a memtable.
constexpr size_t kLabelsInMutation = 100'000;

// Reads {"name":"value",…}.
Labels parse_labels(std::string_view body);

// Reads JSON Lines of {"device":"d","labels":{…}}, in which null removes a label.
std::vector<Mutation> parse_label_merges(std::string_view body);

}  // namespace tablesalt
