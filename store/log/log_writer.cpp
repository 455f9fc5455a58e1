#include "store/log/log_writer.h"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"

namespace tablesalt {
namespace {

// The file grows by this much at least, so that most small syncs leave its size alone.
constexpr size_t kGrowthBytes = 256 * KiB;
constexpr size_t kMaxKeptBufferBytes = 16 * MiB;

}  // namespace

LogWriter::LogWriter(LogSegments* segments, Position last) : segments_(segments), last_(last) {}

void LogWriter::append(std::span<const std::string_view> mutations) {
  if (segments_ == nullptr) {
    last_ += mutations.size();
    return;
  }
  if (!file_) {
    start_segment();
  }
  frame_.clear();
  put_frame(frame_, seed_, last_ + 1, mutations);
  const uint64_t end = offset_ + frame_.size();
  const size_t zeros = end + kFrameHeaderBytes > file_bytes_ && frame_.size() < kGrowthBytes / 4
                           ? kGrowthBytes
                           : kFrameHeaderBytes;
  put_zeros(frame_, zeros);
  segments_->disk().write(*file_, offset_, frame_.view());
  segments_->disk().sync(*file_);
  segments_->mark(last_ + 1, offset_);
  file_bytes_ = std::max(file_bytes_, end + zeros);
  offset_ = end;
  last_ += mutations.size();
  if (frame_.size() > kMaxKeptBufferBytes) {
    frame_ = Bytes();
  }
}

void LogWriter::rotate(Position flushed) {
  if (segments_ != nullptr) {
    segments_->release(flushed);
    start_segment();
  }
}

void LogWriter::trim() {
  file_.reset();
  if (segments_ != nullptr) {
    segments_->trim(last_);
  }
}

void LogWriter::start_segment() {
  const std::optional<File> ended = std::exchange(file_, std::nullopt);
  const Segment segment = segments_->start(last_ + 1);
  if (ended) {
    segments_->shrink(*ended, offset_ + kFrameHeaderBytes);
  }
  File file(segment.path, O_WRONLY);
  seed_ = frame_seed(segments_->epoch(), segment);
  offset_ = kSegmentHeaderBytes;
  file_bytes_ = file.size();
  file_ = std::move(file);
}

}  // namespace tablesalt
