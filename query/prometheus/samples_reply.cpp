#include "query/prometheus/samples_reply.h"

#include <snappy.h>

#include "query/prometheus/wire.h"

namespace tablesalt {
namespace {

constexpr size_t kPartBytes = 64 * KiB;  // what snappy compresses at a time
constexpr size_t kPendingBytes = 16 * kPartBytes;
constexpr size_t kMaxPlainBytes = 4000 * MiB;  // a block gives its size in 32 bits
constexpr size_t kSamplesAtOnce = 256;
constexpr size_t kValueBytes = 1 + sizeof(double);
constexpr size_t kMaxSampleBytes = 2 + kValueBytes + 1 + kMaxVarintBytes;
constexpr std::string_view kAdvice =
    "ask for fewer series or a shorter time, or use Prometheus 3, to which replies are streamed";

size_t content_bytes(const Sample& sample) { return kValueBytes + wire::number_bytes(sample.ms); }

// As the prometheus.Sample fields of a prometheus.TimeSeries.
void append_samples(Bytes& out, std::span<const Sample> samples) {
  char* to = out.room(samples.size() * kMaxSampleBytes);
  for (const Sample& sample : samples) {
    *to++ = wire::sized_tag(2);
    *to++ = static_cast<char>(content_bytes(sample));
    *to++ = wire::double_tag(1);
    to = store_at(to, sample.value);
    *to++ = wire::number_tag(2);
    to = write_varint(to, sample.ms);
  }
  out.end_at(to);
}

// A snappy block without the size that starts it.
std::string compress_part(std::string_view plain) {
  std::string block;
  snappy::Compress(plain.data(), plain.size(), &block);
  Decoder in(block);
  in.varint();
  return std::string(in.rest());
}

}  // namespace

SamplesReply::SamplesReply(const Reading& reading, std::span<const Selector> queries)
    : helpers_(reading.context().helpers()), memory_(reading.context()) {
  for (const Selector& query : queries) {
    add_result(reading, query);
  }
  put_varint(pending_, plain_bytes_);
  held_bytes_ += parts_.emplace_front(pending_.view()).size();
}

size_t SamplesReply::write(Bytes& out, size_t most, size_t bytes) {
  size_t count = 0;
  for (; !parts_.empty() && count < most && out.size() < bytes; ++count) {
    out.append(parts_.front());
    held_bytes_ -= parts_.front().size();
    parts_.pop_front();
  }
  memory_.count(held_bytes_);
  return count;
}

void SamplesReply::add_result(const Reading& reading, const Selector& query) {
  std::string& head = parts_.emplace_back();
  const size_t start = plain_bytes_;
  SeriesScan scan(reading, query);
  SeriesLabels labels;
  while (const auto series = scan.next()) {
    add_series(labels.encode(*series), series->samples);
  }
  compress_pending();
  Bytes plain_head;
  wire::put_head(plain_head, 1, plain_bytes_ - start);
  head = compress_part(plain_head.view());
  plain_bytes_ += plain_head.size();
  held_bytes_ += head.size();
}

void SamplesReply::add_series(std::string_view labels, std::span<const Sample> samples) {
  size_t bytes = labels.size();
  for (const Sample& sample : samples) {
    bytes += 2 + content_bytes(sample);
  }
  wire::put_head(pending_, 1, bytes);
  pending_.append(labels);
  while (!samples.empty()) {
    const auto some = samples.first(std::min(samples.size(), kSamplesAtOnce));
    samples = samples.subspan(some.size());
    append_samples(pending_, some);
    if (pending_.size() >= kPendingBytes) {
      compress_pending();
    }
  }
}

// This is most of the reply's work, so a large one uses the cores that are free.
void SamplesReply::compress_pending() {
  const size_t first = parts_.size();
  const size_t count = (pending_.size() + kPartBytes - 1) / kPartBytes;
  parts_.resize(first + count);
  helpers_.for_each(count, pending_.size() < kPendingBytes ? 1 : count, [&](size_t i) {
    parts_[first + i] = compress_part(pending_.view().substr(i * kPartBytes, kPartBytes));
  });
  for (size_t i = first; i < parts_.size(); ++i) {
    held_bytes_ += parts_[i].size();
  }
  plain_bytes_ += pending_.size();
  pending_.clear();
  memory_.hold(held_bytes_, kAdvice);
  if (plain_bytes_ > kMaxPlainBytes) {
    throw Error(Code::too_large, "the reply is too large for one snappy block; {}", kAdvice);
  }
}

}  // namespace tablesalt
