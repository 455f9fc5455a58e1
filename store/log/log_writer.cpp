#include "store/log/log_writer.h"

#include <fcntl.h>

#include <algorithm>

#include "base/limits.h"

namespace tablesalt {
namespace {

// The file grows by this much at least, so that most small syncs leave its size alone.
constexpr size_t kGrowthBytes = 256 * KiB;
constexpr size_t kMaxKeptBufferBytes = 16 * MiB;
constexpr std::string_view kScratchName = "next.tmp";

}  // namespace

LogWriter::LogWriter(Disk& disk, Path folder, uint64_t epoch, Position last)
    : disk_(disk), folder_(std::move(folder)), epoch_(epoch), last_(last) {}

void LogWriter::append(std::span<const std::string_view> mutations) {
  if (!file_) {
    start_segment(folder_ / kScratchName);
  }
  frame_.clear();
  put_frame(frame_, seed_, last_ + 1, mutations);
  const uint64_t end = offset_ + frame_.size();
  const size_t zeros = end + kFrameHeaderBytes > file_bytes_ && frame_.size() < kGrowthBytes / 4
                           ? kGrowthBytes
                           : kFrameHeaderBytes;
  frame_.end_at(std::fill_n(frame_.room(zeros), zeros, '\0'));
  disk_.write(*file_, offset_, frame_.view());
  disk_.sync(*file_);
  file_bytes_ = std::max(file_bytes_, end + zeros);
  offset_ = end;
  last_ += mutations.size();
  if (frame_.size() > kMaxKeptBufferBytes) {
    frame_ = Bytes();
  }
}

void LogWriter::rotate(Position flushed) {
  std::vector<Segment> spare = segments_within(flushed);
  for (; spare.size() > 1; spare.pop_back()) {
    disk_.remove(spare.back().path);
  }
  start_segment(spare.empty() ? folder_ / kScratchName : spare.front().path);
}

void LogWriter::trim() {
  start_segment(folder_ / kScratchName);
  for (const Segment& segment : segments_within(last_)) {
    disk_.remove(segment.path);
  }
}

// `flushed` is always where a segment ends.
std::vector<Segment> LogWriter::segments_within(Position flushed) const {
  std::vector<Segment> segments = list_segments(folder_);
  std::erase_if(segments, [&](const Segment& segment) { return segment.first > flushed; });
  return segments;
}

// The file gets its name only when its header is safe.
void LogWriter::start_segment(const Path& file) {
  file_.reset();
  const File opened(file, O_WRONLY | O_CREAT);
  disk_.write(opened, 0, empty_segment().view());
  disk_.sync(opened);
  const Segment segment = segment_in(folder_, last_ + 1);
  disk_.rename(file, segment.path);
  disk_.sync(folder_);
  file_.emplace(segment.path, O_WRONLY);
  seed_ = frame_seed(epoch_, segment);
  offset_ = kSegmentHeaderBytes;
  file_bytes_ = opened.size();
}

}  // namespace tablesalt
