#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "store/disk.h"
#include "store/key.h"

// The commit log is a folder of segments, each named by its first position. A segment is a header
// and then one frame for each sync. See docs/formats.md.
namespace tablesalt {

constexpr size_t kSegmentHeaderBytes = 16;
constexpr size_t kFrameHeaderBytes = 24;
constexpr size_t kFrameAlignment = 8;

struct Segment {
  Position first;
  Path path;
};

Segment segment_in(const Path& folder, Position first);

// By rising position.
std::vector<Segment> list_segments(const Path& folder);

// The whole content of a segment with no frames.
Bytes empty_segment();
void check_segment_header(std::string_view segment);

// What a segment's checksums start from. A reused file still holds old frames, and an event's text
// can imitate one; neither passes under this seed.
constexpr uint64_t frame_seed(uint64_t epoch, const Segment& segment) {
  return epoch ^ segment.first;
}

// Appends a frame with the mutations from position `first` on.
void put_frame(Bytes& out, uint64_t seed, Position first,
               std::span<const std::string_view> mutations);

struct FrameHeader {
  Position first;
  uint64_t checksum;
  uint32_t payload_bytes;

  size_t frame_bytes() const;  // that the whole frame takes in the segment
};

// The header at the front of `bytes`, if it is intact.
std::optional<FrameHeader> frame_header_at(std::string_view bytes, uint64_t seed);

struct Frame {
  Position first;
  size_t bytes;              // that it takes in the segment
  std::string_view payload;  // sized mutations
  bool whole;                // whether the payload is all there and passes its checksum
};

// The frame at the front of `bytes`, if its header is intact.
std::optional<Frame> frame_at(std::string_view bytes, uint64_t seed);

}  // namespace tablesalt
