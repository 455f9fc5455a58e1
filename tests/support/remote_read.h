#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "http/client.h"

// A client of Prometheus's remote read that shares no code with the server's side.
namespace tablesalt::testing {

enum class RemoteFormat { samples, chunks };

struct RemoteMatcher {
  std::string name;
  std::string op;  // = != =~ !~
  std::string value;
};

struct RemoteQuery {
  std::vector<RemoteMatcher> matchers;
  int64_t start_ms = std::numeric_limits<int64_t>::min();
  int64_t end_ms = std::numeric_limits<int64_t>::max();
};

struct RemoteSeries {
  std::vector<std::pair<std::string, std::string>> labels;
  std::vector<std::pair<int64_t, double>> samples;

  // "" if there is none.
  std::string_view label(std::string_view name) const;
  bool operator==(const RemoteSeries&) const = default;
};

using RemoteResult = std::vector<RemoteSeries>;

// The body of a request: with chunks as Prometheus 3 makes it, and otherwise as 2.42 does.
std::string remote_request(const std::vector<RemoteQuery>& queries, RemoteFormat format);

http::Reply post_remote_request(http::Client& client, std::string_view body);

// Each query's series, in the order sent. Throws unless the reply is a 200 that is well formed for
// its Content-Type, with one series a frame.
std::vector<RemoteResult> read_remote_reply(const http::Reply& reply, size_t queries);

}  // namespace tablesalt::testing
