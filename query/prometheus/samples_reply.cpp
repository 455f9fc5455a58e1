#include "query/prometheus/samples_reply.h"

#include <snappy.h>

#include "query/prometheus/wire.h"

namespace tablesalt {
namespace {

constexpr size_t kPartBytes = 56 * KiB;  // within the 64 KiB that snappy compresses at a time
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

}  // namespace

SamplesReply::SamplesReply(const Reading& reading, std::span<const Selector> queries)
    : memory_(reading.context()) {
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
  parts_.push_back(compress_pending());
  wire::put_head(pending_, 1, plain_bytes_ - start);
  head = compress_pending();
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
    if (pending_.size() >= kPartBytes) {
      parts_.push_back(compress_pending());
    }
  }
}

std::string SamplesReply::compress_pending() {
  plain_bytes_ += pending_.size();
  if (plain_bytes_ > std::numeric_limits<uint32_t>::max()) {
    throw Error(Code::too_large, "the reply is over snappy's 4 GiB; {}", kAdvice);
  }
  char* const to = compressed_.room(snappy::MaxCompressedLength(pending_.size()));
  size_t size = 0;
  snappy::RawCompress(pending_.data(), pending_.size(), to, &size);
  pending_.clear();
  Decoder block({to, size});
  block.varint();  // its own size
  held_bytes_ += block.rest().size();
  memory_.hold(held_bytes_, kAdvice);
  return std::string(block.rest());
}

}  // namespace tablesalt
