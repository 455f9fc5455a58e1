#include "store/log/log_history.h"

#include <algorithm>

#include "base/limits.h"

namespace tablesalt {
namespace {

constexpr size_t kReadBytes = 16 * KiB;
constexpr size_t kRecentBytes = 8 * MiB;  // beside the newest frame

}  // namespace

// Steps through one segment's frames. Each that it steps on must have been synced before it was
// made, or it throws Error(damaged).
class LogHistory::Frames {
 public:
  Frames(LogSegments& segments, const LogSegments::Spot& spot)
      : segments_(segments),
        file_(open_stored(spot.segment.path)),
        seed_(frame_seed(segments.epoch(), spot.segment)) {
    step_to(spot.offset, header_at(spot.offset));
  }

  const FrameHeader& header() const { return header_; }

  // Goes on to the frame that holds a position, by the headers alone.
  void seek(Position position) {
    for (auto next = header_at(end()); next && next->first <= position; next = header_at(end())) {
      step_to(end(), next);
    }
  }

  void step() { step_to(end(), header_at(end())); }

  Commits commits() {
    const auto frame = frame_at(bytes_at(offset_, header_.frame_bytes()), seed_);
    require(frame && frame->whole, "a frame fails its checksum");
    Commits commits;
    for (Decoder in(frame->payload); !in.done();) {
      commits.push_back(
          std::make_shared<Committed>(frame->first + commits.size(), Mutation::parse(in.sized())));
    }
    require(!commits.empty(), "a frame is empty");
    return commits;
  }

 private:
  uint64_t end() const { return offset_ + header_.frame_bytes(); }

  void step_to(uint64_t offset, const std::optional<FrameHeader>& header) {
    if (!header) {
      throw_damaged(fmt::format("it cannot be read past byte {}", offset));
    }
    offset_ = offset;
    header_ = *header;
    segments_.mark(header_.first, offset_);
  }

  std::optional<FrameHeader> header_at(uint64_t offset) {
    return frame_header_at(bytes_at(offset, kFrameHeaderBytes), seed_);
  }

  // Fewer only where the file ends.
  std::string_view bytes_at(uint64_t offset, size_t size) {
    if (offset < buffer_offset_ || offset + size > buffer_offset_ + buffer_.size()) {
      buffer_ = file_.read(offset, std::max(size, kReadBytes));
      buffer_offset_ = offset;
    }
    return std::string_view(buffer_).substr(offset - buffer_offset_, size);
  }

  LogSegments& segments_;
  File file_;
  uint64_t seed_;
  uint64_t offset_ = 0;
  FrameHeader header_{};
  std::string buffer_;
  uint64_t buffer_offset_ = 0;
};

Commits LogHistory::read(Position first, Position last, size_t bytes) {
  const LogSegments::Spot spot = segments_.follow(first);
  if (first > last) {
    return {};
  }
  try {
    return reading(spot.segment.path.string(),
                   [&] { return read_from(spot, first, std::min(last, spot.end - 1), bytes); });
  } catch (const Error&) {
    if (first < oldest()) {
      throw history_gone();
    }
    throw;
  }
}

Commits LogHistory::read_from(const LogSegments::Spot& spot, Position first, Position last,
                              size_t bytes) {
  Frames frames(segments_, spot);
  frames.seek(first);
  Commits taken;
  for (size_t taken_bytes = 0;; frames.step()) {
    const bool large = frames.header().frame_bytes() > kReadBytes;
    for (auto& commit : large ? large_frame(frames) : frames.commits()) {
      if (commit->position < first) {
        continue;
      }
      require(commit->position == first + taken.size(), "its frames are out of order");
      taken_bytes += commit->mutation.bytes().size();
      if (taken.emplace_back(std::move(commit))->position == last || taken_bytes >= bytes) {
        return taken;
      }
    }
  }
}

// One is read at a time, which bounds the memory and lets followers share the work.
Commits LogHistory::large_frame(Frames& frames) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(recent_, frames.header().first, [](const Recent& recent) {
    return recent.commits.front()->position;
  });
  if (found != recent_.end()) {
    return found->commits;
  }
  for (; recent_bytes_ > kRecentBytes; recent_.pop_back()) {
    recent_bytes_ -= recent_.back().bytes;
  }
  recent_.push_front({frames.header().frame_bytes(), frames.commits()});
  recent_bytes_ += recent_.front().bytes;
  return recent_.front().commits;
}

}  // namespace tablesalt
