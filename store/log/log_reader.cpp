#include "store/log/log_reader.h"

#include <algorithm>

namespace tablesalt {
namespace {

// A frame is written only after the one before it is synced. So a later frame shows that the bad
// one was once whole and acknowledged.
bool has_frame_after(std::string_view tail, uint64_t seed, Position position) {
  constexpr Position kFarthest = Position{1} << 32;
  for (; tail.size() >= kFrameHeaderBytes; tail.remove_prefix(kFrameAlignment)) {
    const auto first = load<Position>(tail.data());
    if (first > position && first - position < kFarthest && frame_at(tail, seed)) {
      return true;
    }
  }
  return false;
}

// The writer puts zeros after each frame, so anything else there is the start of another.
size_t torn_bytes_in(std::string_view tail, uint64_t seed) {
  if (const auto frame = frame_at(tail, seed)) {
    return frame->bytes;
  }
  const bool clean = tail.find_first_not_of('\0') >= kFrameHeaderBytes;
  return clean ? 0 : tail.find_last_not_of('\0') + 1;
}

}  // namespace

LogEnd read_segment(std::string_view bytes, uint64_t seed, Position first,
                    std::optional<Position> next, const Replay& replay) {
  check_segment_header(bytes);
  std::string_view tail = bytes.substr(kSegmentHeaderBytes);
  Position position = first;
  while (position != next) {
    const auto frame = frame_at(tail, seed);
    if (!frame || !frame->whole || frame->first != position) {
      break;
    }
    for (Decoder in(frame->payload); !in.done();) {
      replay(position++, Mutation::parse(in.sized()));
    }
    tail.remove_prefix(frame->bytes);
  }
  if (next ? position != next : has_frame_after(tail, seed, position)) {
    throw_damaged(fmt::format("it cannot be read past byte {}, and acknowledged writes follow",
                              bytes.size() - tail.size()));
  }
  return {.last = position - 1, .torn_bytes = next ? 0 : torn_bytes_in(tail, seed)};
}

LogEnd read_log(const Path& folder, uint64_t epoch, Position flushed, const Replay& replay) {
  std::vector<Segment> segments = list_segments(folder);
  std::erase_if(segments, [&](const Segment& segment) { return segment.first <= flushed; });
  // A memtable is frozen only once the next segment exists, so this one always should.
  if (segments.empty() || segments.front().first != flushed + 1) {
    segments.insert(segments.begin(), segment_in(folder, flushed + 1));
  }
  LogEnd end{};
  for (size_t i = 0; i < segments.size(); ++i) {
    const Segment& segment = segments[i];
    const auto next = i + 1 < segments.size() ? std::optional(segments[i + 1].first) : std::nullopt;
    end = reading(segment.path.string(), [&] {
      const File file = open_stored(segment.path);
      return read_segment(file.read(0, file.size()), frame_seed(epoch, segment), segment.first,
                          next, replay);
    });
    end.segment = segment.path;
  }
  return end;
}

}  // namespace tablesalt
