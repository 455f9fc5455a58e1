#include "tests/support/remote_read.h"

#include <boost/crc.hpp>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <snappy.h>

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

namespace tablesalt::testing {
namespace {

using protozero::pbf_reader;
using protozero::pbf_writer;

void require(bool holds, const std::string& fault) {
  if (!holds) {
    throw std::runtime_error("remote read: " + fault);
  }
}

class Bits {
 public:
  explicit Bits(std::string_view bytes) : bytes_(bytes) {}

  bool done() const { return at_ == 8 * bytes_.size(); }

  uint64_t take(uint64_t count) {
    uint64_t bits = 0;
    for (; count > 0; --count, ++at_) {
      bits = bits << 1 | (bytes_.at(at_ / 8) >> (7 - at_ % 8) & 1);
    }
    return bits;
  }

  uint64_t varint() {
    const uint64_t byte = take(8);
    return byte < 0x80 ? byte : (byte & 0x7f) | varint() << 7;
  }

  std::string_view bytes(size_t count) {
    return bytes_.substr(std::exchange(at_, at_ + 8 * count) / 8, count);
  }

 private:
  std::string_view bytes_;
  size_t at_ = 0;
};

int64_t take_step_change(Bits& in) {
  constexpr std::array kWidths = {0, 14, 17, 20, 64};
  size_t ones = 0;
  while (ones < 4 && in.take(1) == 1) {
    ++ones;
  }
  const int width = kWidths[ones];
  const auto bits = static_cast<int64_t>(in.take(width));
  return width % 64 != 0 && bits > 1 << (width - 1) ? bits - (1 << width) : bits;
}

void read_xor_chunk(Bits in, RemoteSeries& series) {
  const uint64_t count = in.take(16);
  int64_t ms = protozero::decode_zigzag64(in.varint());
  uint64_t value = in.take(64);
  int64_t step = 0;
  uint64_t leading = 0;
  uint64_t width = 64;
  series.samples.emplace_back(ms, std::bit_cast<double>(value));
  for (uint64_t i = 1; i < count; ++i) {
    step += i == 1 ? static_cast<int64_t>(in.varint()) : take_step_change(in);
    ms += step;
    if (in.take(1) == 1) {
      if (in.take(1) == 1) {
        leading = in.take(5);
        width = (in.take(6) + 63) % 64 + 1;
      }
      value ^= in.take(width) << (64 - leading - width);
    }
    series.samples.emplace_back(ms, std::bit_cast<double>(value));
  }
}

void read_chunk(pbf_reader in, RemoteSeries& series) {
  std::array<int64_t, 4> numbers{};  // by field
  const size_t first = series.samples.size();
  while (in.next()) {
    if (in.tag() == 4) {
      read_xor_chunk(Bits(in.get_string()), series);
    } else {
      int64_t& number = numbers.at(in.tag());
      number = in.get_int64();
    }
  }
  require(numbers[1] == series.samples.at(first).first &&
              numbers[2] == series.samples.back().first && numbers[3] == 1,
          "a chunk has the wrong times or type");
}

void read_sample(pbf_reader in, RemoteSeries& series) {
  auto& [ms, value] = series.samples.emplace_back();
  while (in.next()) {
    if (in.tag() == 1) {
      value = in.get_double();
    } else {
      ms = in.get_int64();
    }
  }
}

RemoteSeries read_series(pbf_reader in, void (*read_data)(pbf_reader, RemoteSeries&)) {
  RemoteSeries series;
  while (in.next()) {
    if (in.tag() == 2) {
      read_data(in.get_message(), series);
      continue;
    }
    auto& [name, value] = series.labels.emplace_back();
    for (pbf_reader label = in.get_message(); label.next();) {
      std::string& text = label.tag() == 1 ? name : value;
      text = label.get_string();
    }
  }
  return series;
}

std::vector<RemoteResult> read_samples(const std::string& body) {
  std::string message;
  require(snappy::Uncompress(body.data(), body.size(), &message), "the reply is not snappy");
  std::vector<RemoteResult> results;
  for (pbf_reader response(message); response.next(1);) {
    RemoteResult& result = results.emplace_back();
    for (pbf_reader in = response.get_message(); in.next(1);) {
      result.push_back(read_series(in.get_message(), read_sample));
    }
  }
  return results;
}

std::vector<RemoteResult> read_frames(Bits frames, size_t queries) {
  std::vector<RemoteResult> results(queries);
  while (!frames.done()) {
    const uint64_t size = frames.varint();
    const uint64_t checksum = frames.take(32);
    const std::string_view frame = frames.bytes(size);
    require(
        checksum == boost::crc<32, 0x1EDC6F41, ~0U, ~0U, true, true>(frame.data(), frame.size()),
        "a frame has the wrong checksum");
    RemoteResult series;
    size_t query = 0;
    for (pbf_reader in(frame.data(), frame.size()); in.next();) {
      if (in.tag() == 1) {
        series.push_back(read_series(in.get_message(), read_chunk));
      } else {
        query = in.get_int64();
      }
    }
    require(series.size() == 1, "a frame does not have one series");
    results.at(query).push_back(std::move(series.front()));
  }
  return results;
}

}  // namespace

std::string_view RemoteSeries::label(std::string_view name) const {
  const auto found = std::ranges::find(labels, name, &decltype(labels)::value_type::first);
  return found == labels.end() ? std::string_view() : found->second;
}

std::string remote_request(const std::vector<RemoteQuery>& queries, RemoteFormat format) {
  constexpr std::array<std::string_view, 4> kOps = {"=", "!=", "=~", "!~"};
  std::string message;
  pbf_writer request(message);
  for (const RemoteQuery& query : queries) {
    pbf_writer out(request, 1);
    out.add_int64(1, query.start_ms);
    out.add_int64(2, query.end_ms);
    for (const RemoteMatcher& matcher : query.matchers) {
      pbf_writer test(out, 3);
      test.add_int64(1, std::ranges::find(kOps, matcher.op) - kOps.begin());
      test.add_string(2, matcher.name);
      test.add_string(3, matcher.value);
    }
  }
  if (format == RemoteFormat::chunks) {
    constexpr std::array kAccepted = {1, 0};
    request.add_packed_enum(2, kAccepted.begin(), kAccepted.end());
  }
  std::string body;
  snappy::Compress(message.data(), message.size(), &body);
  return body;
}

http::Reply post_remote_request(http::Client& client, std::string_view body) {
  return client.post("/api/v1/read", body,
                     {{"Content-Encoding", "snappy"}, {"Content-Type", "application/x-protobuf"}});
}

std::vector<RemoteResult> read_remote_reply(const http::Reply& reply, size_t queries) {
  require(reply.status == 200, reply.body.substr(0, 500));
  if (reply.header("Content-Type") ==
      "application/x-streamed-protobuf; proto=prometheus.ChunkedReadResponse") {
    return read_frames(Bits(reply.body), queries);
  }
  require(reply.header("Content-Type") == "application/x-protobuf" &&
              reply.header("Content-Encoding") == "snappy",
          "the reply has the wrong type or encoding");
  auto results = read_samples(reply.body);
  require(results.size() == queries, "the reply does not have one result a query");
  return results;
}

}  // namespace tablesalt::testing
