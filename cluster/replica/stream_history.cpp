#include "cluster/replica/stream_history.h"

namespace tablesalt {
namespace {

// For fewer than this, a reader is not worth making.
constexpr Position kFew = 16;
constexpr std::chrono::seconds kPatience(2);

Commits read_stream(const nats::Stream& stream, Position first, Position last, size_t bytes) {
  std::optional<nats::StreamReader> reader;
  if (last - first >= kFew) {
    reader.emplace(stream, first);
  }
  Commits commits;
  for (size_t taken = 0; first <= last && (commits.empty() || taken < bytes); ++first) {
    auto entry = reader ? reader->next(kPatience) : stream.entry_at(first);
    if (!entry || entry->position != first) {
      throw Error(Code::unavailable, "NATS stopped delivering the stream {}", stream.name());
    }
    taken += entry->mutation.bytes().size();
    commits.push_back(std::make_shared<const Committed>(first, std::move(entry->mutation)));
  }
  return commits;
}

}  // namespace

Commits StreamHistory::read(Position first, Position last, size_t bytes) {
  try {
    return first > last ? Commits() : read_stream(stream_, first, last, bytes);
  } catch (const Error& error) {
    throw first < oldest() ? history_gone() : error;
  }
}

}  // namespace tablesalt
