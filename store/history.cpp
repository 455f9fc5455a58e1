#include "store/history.h"

namespace tablesalt {

Committed::Committed(Position at, Mutation given) : position(at), mutation(std::move(given)) {
  if (mutation.kind() == Mutation::Kind::erase) {
    erased = mutation.erased();
    return;
  }
  events.reserve(mutation.events());
  mutation.for_each_event([&](std::string_view, EventRecord event) { events.push_back(event); });
  names = mutation.name_list();
}

Error history_gone() {
  return {Code::cursor_gone,
          "the changes at this cursor are no longer kept; start again from a backup or with "
          "cursor=oldest, and raise change_retention to keep more"};
}

}  // namespace tablesalt
