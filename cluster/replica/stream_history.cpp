#include "cluster/replica/stream_history.h"

namespace tablesalt {

Commits StreamHistory::read(Position first, Position last, size_t bytes) {
  constexpr std::chrono::seconds kPatience(2);
  Commits commits;
  if (first > last) {
    return commits;
  }
  if (first < oldest()) {
    throw history_gone();
  }
  nats::StreamReader reader(stream_, first);
  for (size_t taken = 0; first <= last && (commits.empty() || taken < bytes); ++first) {
    auto entry = reader.next(kPatience);
    if (!entry || entry->position != first) {
      throw first < oldest()
          ? history_gone()
          : Error(Code::unavailable, "NATS stopped delivering the stream {}", stream_.name());
    }
    taken += entry->mutation.bytes().size();
    commits.push_back(std::make_shared<const Committed>(first, std::move(entry->mutation)));
  }
  return commits;
}

}  // namespace tablesalt
