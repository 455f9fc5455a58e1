#include "cluster/joined_writes.h"

#include <map>

namespace tablesalt {

Mutation joined_writes(std::span<const Mutation* const> writes) {
  MutationBuilder joined;
  std::map<std::string_view, uint32_t> known;
  std::vector<uint32_t> numbers;  // of one write's names
  for (const Mutation* write : writes) {
    numbers.clear();
    for (const std::string_view name : write->name_list()) {
      const auto [place, added] = known.try_emplace(name);
      numbers.push_back(added ? place->second = joined.add_name(name) : place->second);
    }
    write->for_each_event([&](std::string_view device, EventRecord record) {
      record.for_each_cell(
          [&](uint32_t field, const Value& value) { joined.add_cell(numbers[field], value); });
      joined.end_event(device, record.time(), record.seq());
    });
  }
  return std::move(joined).finish();
}

}  // namespace tablesalt
