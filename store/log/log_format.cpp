#include "store/log/log_format.h"

#include <algorithm>

#include "base/text.h"

namespace tablesalt {
namespace {

constexpr std::string_view kMagic = "tsaltLOG";
constexpr size_t kCheckedHeaderBytes = 20;

size_t aligned(size_t bytes) { return (bytes + kFrameAlignment - 1) & ~(kFrameAlignment - 1); }

}  // namespace

Segment segment_in(const Path& folder, Position first) {
  return {first, folder / fmt::format("{:020}.log", first)};
}

std::vector<Segment> list_segments(const Path& folder) {
  std::vector<Segment> segments;
  for (const Path& path : list_folder(folder)) {
    const Position first = parse_whole<Position>(path.stem().string()).value_or(0);
    if (Segment segment = segment_in(folder, first); segment.path == path) {
      segments.push_back(std::move(segment));
    }
  }
  std::ranges::sort(segments, {}, &Segment::first);
  return segments;
}

Bytes empty_segment() {
  Bytes out;
  put_file_header(out, kMagic);
  put_zeros(out, kSegmentHeaderBytes + kFrameHeaderBytes - out.size());
  return out;
}

void check_segment_header(std::string_view segment) {
  Decoder in(segment);
  in.file_header(kMagic);
  require(in.fixed<uint32_t>() == 0, "its header has stray bytes");
}

void put_frame(Bytes& out, uint64_t seed, Position first,
               std::span<const std::string_view> mutations) {
  const size_t start = out.size();
  put_zeros(out, kFrameHeaderBytes);
  for (const std::string_view mutation : mutations) {
    put_sized(out, mutation);
  }
  const std::string_view payload = out.view().substr(start + kFrameHeaderBytes);
  char* const header = out.data() + start;
  char* const end = store_at(store_at(store_at(header, first), stable_hash(payload, seed)),
                             static_cast<uint32_t>(payload.size()));
  store_at(end, checksum32({header, kCheckedHeaderBytes}, seed));
  put_zeros(out, aligned(payload.size()) - payload.size());
}

size_t FrameHeader::frame_bytes() const { return kFrameHeaderBytes + aligned(payload_bytes); }

std::optional<FrameHeader> frame_header_at(std::string_view bytes, uint64_t seed) {
  if (bytes.size() < kFrameHeaderBytes) {
    return std::nullopt;
  }
  Decoder in(bytes);
  const FrameHeader header{in.fixed<Position>(), in.fixed<uint64_t>(), in.fixed<uint32_t>()};
  if (header.first == 0 ||
      in.fixed<uint32_t>() != checksum32(bytes.substr(0, kCheckedHeaderBytes), seed)) {
    return std::nullopt;
  }
  return header;
}

std::optional<Frame> frame_at(std::string_view bytes, uint64_t seed) {
  const auto header = frame_header_at(bytes, seed);
  if (!header) {
    return std::nullopt;
  }
  const std::string_view payload = bytes.substr(kFrameHeaderBytes, header->payload_bytes);
  return Frame{
      header->first, std::min(header->frame_bytes(), bytes.size()), payload,
      payload.size() == header->payload_bytes && stable_hash(payload, seed) == header->checksum};
}

}  // namespace tablesalt
