#include "query/prometheus/chunks_reply.h"

#include <boost/endian/conversion.hpp>

#include "query/prometheus/crc32c.h"
#include "query/prometheus/wire.h"

namespace tablesalt {

size_t ChunksReply::write(Bytes& out, size_t most, size_t bytes) {
  size_t count = 0;
  while (query_ < queries_.size() && count < most && out.size() < bytes) {
    if (!scan_) {
      scan_.emplace(reading_, queries_[query_]);
    }
    if (const auto series = scan_->next()) {
      write_frame(out, *series);
      ++count;
    } else {
      scan_.reset();
      ++query_;
    }
  }
  return count;
}

void ChunksReply::rest() {
  chunks_ = Bytes();
  if (scan_) {
    scan_->rest();
  }
}

// Its size, its checksum, and a prometheus.ChunkedReadResponse.
void ChunksReply::write_frame(Bytes& out, const Series& series) {
  const std::string_view labels = labels_.encode(series);
  encode_chunks(series.samples);
  const size_t series_bytes = labels.size() + chunks_.size();
  put_varint(out, wire::sized_bytes(series_bytes) + wire::number_bytes(query_));
  const size_t checksum_at = out.size();
  out.put(uint32_t{0});
  wire::put_head(out, 1, series_bytes);
  out.append(labels);
  out.append(chunks_.view());
  wire::put_number(out, 2, query_);
  const uint32_t checksum = crc32c(out.view().substr(checksum_at + sizeof(uint32_t)));
  store_at(out.data() + checksum_at, boost::endian::native_to_big(checksum));
}

// As the prometheus.Chunk fields of a prometheus.ChunkedSeries.
void ChunksReply::encode_chunks(std::span<const Sample> samples) {
  constexpr uint64_t kXor = 1;
  chunks_.clear();
  while (!samples.empty()) {
    const auto part = samples.first(std::min(samples.size(), kChunkSamples));
    samples = samples.subspan(part.size());
    chunk_.clear();
    append_xor_chunk(chunk_, part);
    wire::put_head(chunks_, 2,
                   wire::number_bytes(part.front().ms) + wire::number_bytes(part.back().ms) +
                       wire::number_bytes(kXor) + wire::sized_bytes(chunk_.size()));
    wire::put_number(chunks_, 1, part.front().ms);
    wire::put_number(chunks_, 2, part.back().ms);
    wire::put_number(chunks_, 3, kXor);
    wire::put_text(chunks_, 4, chunk_.view());
  }
}

}  // namespace tablesalt
