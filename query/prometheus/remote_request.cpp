#include "query/prometheus/remote_request.h"

#include <protozero/pbf_reader.hpp>
#include <snappy.h>

#include <algorithm>

#include "base/limits.h"

namespace tablesalt {
namespace {

using protozero::pbf_reader;

constexpr size_t kMaxRequestBytes = 1 * MiB;
constexpr size_t kQuickBodyBytes = 1 * KiB;
constexpr size_t kMaxQueries = 16;
constexpr size_t kMaxMatchers = 64;  // of all queries

// Fields are told apart by number and wire type together, because protozero only asserts the type.
constexpr uint32_t number(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}
constexpr uint32_t sized(uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}

std::string uncompress(std::string_view body) {
  size_t size = 0;
  if (snappy::GetUncompressedLength(body.data(), body.size(), &size) && size > kMaxRequestBytes) {
    throw Error(Code::too_large, "the remote read request has over {} bytes; shorten its matchers",
                kMaxRequestBytes);
  }
  std::string message;
  if (!snappy::Uncompress(body.data(), body.size(), &message)) {
    throw Error(Code::bad_request, "the body is not a snappy block, as remote read needs");
  }
  return message;
}

struct GivenMatcher {
  Matcher::Kind kind;
  std::string name;
  std::string value;
};

GivenMatcher read_matcher(pbf_reader in) {
  uint64_t kind = 0;
  std::string name;
  std::string value;
  while (in.next()) {
    switch (in.tag_and_type()) {
      case number(1):
        kind = in.get_uint64();
        break;
      case sized(2):
        name = in.get_string();
        break;
      case sized(3):
        value = in.get_string();
        break;
      default:
        in.skip();
    }
  }
  if (kind > static_cast<uint64_t>(Matcher::Kind::not_regex)) {
    throw Error(Code::bad_request, "the matcher of {} has the unknown type {}", excerpt(name),
                kind);
  }
  return {static_cast<Matcher::Kind>(kind), name, value};
}

// Both are inclusive, and may lie far outside the times that there are.
void narrow_times(Selector& selector, int64_t start_ms, int64_t end_ms) {
  selector.from = std::max(selector.from, saturate(__int128{start_ms} * kMillisecond));
  selector.to = std::min(selector.to, saturate((__int128{end_ms} + 1) * kMillisecond));
}

// A query's own times span its whole expression, as in `x / x offset 1y`. Its hints give those of
// this selector.
void read_hints(pbf_reader in, Selector& selector) {
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  while (in.next()) {
    switch (in.tag_and_type()) {
      case sized(2):
        selector.names_only = in.get_string() == "series";
        break;
      case number(3):
        start_ms = in.get_int64();
        break;
      case number(4):
        end_ms = in.get_int64();
        break;
      default:
        in.skip();
    }
  }
  if (end_ms != 0) {
    narrow_times(selector, start_ms, end_ms);
  }
}

Selector read_query(pbf_reader in, size_t& matchers) {
  Selector selector;
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  while (in.next()) {
    switch (in.tag_and_type()) {
      case number(1):
        start_ms = in.get_int64();
        break;
      case number(2):
        end_ms = in.get_int64();
        break;
      case sized(3): {
        if (++matchers > kMaxMatchers) {
          throw Error(Code::too_large, "a remote read may have {} matchers", kMaxMatchers);
        }
        const GivenMatcher given = read_matcher(in.get_message());
        selector.add(Matcher(given.kind, given.name, given.value));
        break;
      }
      case sized(4):
        read_hints(in.get_message(), selector);
        break;
      default:
        in.skip();
    }
  }
  narrow_times(selector, start_ms, end_ms);
  return selector;
}

// The first that the client names and we have.
bool prefers_chunks(const std::vector<int32_t>& accepted) {
  constexpr int32_t kSamples = 0;
  constexpr int32_t kChunks = 1;
  for (const int32_t type : accepted) {
    if (type == kSamples || type == kChunks) {
      return type == kChunks;
    }
  }
  if (!accepted.empty()) {
    throw Error(Code::bad_request, "the request must accept SAMPLES or STREAMED_XOR_CHUNKS");
  }
  return false;
}

RemoteRequest read_request(pbf_reader in) {
  RemoteRequest request;
  std::vector<int32_t> accepted;
  size_t matchers = 0;
  while (in.next()) {
    switch (in.tag_and_type()) {
      case sized(1):
        if (request.queries.size() == kMaxQueries) {
          throw Error(Code::too_large, "a remote read may have {} queries", kMaxQueries);
        }
        request.queries.push_back(read_query(in.get_message(), matchers));
        break;
      case number(2):
        accepted.push_back(in.get_enum());
        break;
      case sized(2):
        for (const int32_t type : in.get_packed_enum()) {
          accepted.push_back(type);
        }
        break;
      default:
        in.skip();
    }
  }
  request.wants_chunks = prefers_chunks(accepted);
  return request;
}

bool needs_compiling(pbf_reader request) {
  constexpr auto kSized = protozero::pbf_wire_type::length_delimited;
  while (request.next(1, kSized)) {
    for (pbf_reader query = request.get_message(); query.next(3, kSized);) {
      const GivenMatcher given = read_matcher(query.get_message());
      if (Matcher::needs_compiling(given.kind, given.value)) {
        return true;
      }
    }
  }
  return false;
}

template <typename T>
T read_body(std::string_view body, T (*read)(pbf_reader)) {
  const std::string message = uncompress(body);
  try {
    return read(pbf_reader(message));
  } catch (const protozero::exception& error) {
    throw Error(Code::bad_request, "the body is not a prometheus.ReadRequest: {}", error.what());
  }
}

}  // namespace

RemoteRequest RemoteRequest::decode(std::string_view body) { return read_body(body, read_request); }

bool RemoteRequest::is_quick_to_decode(std::string_view body) {
  return body.size() <= kQuickBodyBytes && !read_body(body, needs_compiling);
}

}  // namespace tablesalt
