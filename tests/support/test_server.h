#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "tests/support/files.h"
#include "tests/support/raw_connection.h"
#include "tests/support/server_process.h"

namespace tablesalt::testing {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

// JSON Lines of one device, a second apart, whose field `n` counts up from `first`.
inline std::string numbered_events(std::string_view device, size_t count, size_t first = 0,
                                   std::string_view more_members = "") {
  std::string lines;
  for (size_t n = first; n < first + count; ++n) {
    lines += fmt::format(R"({{"device":"{}","ts":{},"n":{}{}}})"
                         "\n",
                         device, 1'700'000'000 + n, n, more_members);
  }
  return lines;
}

// Polls for a minute at most.
template <typename Condition>
[[nodiscard]] bool eventually(Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

// For tests of the real binary. The test fails unless the server stops cleanly at its end, which is
// also how a sanitizer's report in that process is noticed.
class ServerTest : public ::testing::Test {
 protected:
  void start(const std::vector<std::string>& flags = {}) { server_.emplace(data(), flags); }
  void start_with_tokens() {
    server_.emplace(data(), std::vector<std::string>(), with_admin_token());
  }

  void stop() {
    EXPECT_EQ(server_->stop(), 0) << server_->output();
    server_.reset();
  }

  void TearDown() override {
    if (server_) {
      stop();
    }
  }

  std::filesystem::path data() const { return folder_.path() / "data"; }
  uint16_t port() const { return server_->port(); }
  http::Reply get(std::string_view target) const { return server_->client().get(target); }
  http::Reply post(std::string_view target, std::string_view body = {},
                   const http::Headers& headers = {}) const {
    return server_->client().post(target, body, headers);
  }

  void write(std::string_view events) const {
    const http::Reply reply = post("/v1/events", events);
    EXPECT_EQ(reply.status, 200) << reply.body;
  }

  // Events whose export, of 20 MB, is more than sockets can buffer.
  void write_large_export() const {
    for (size_t first = 0; first < 20'000; first += 2'000) {
      write(numbered_events("large", 2'000, first, fmt::format(R"(,"text":"{:x<1000}")", "")));
    }
  }

  size_t stored_events() const {
    const http::Reply reply = get("/v1/events?format=ndjson&field=n");
    EXPECT_EQ(reply.status, 200) << reply.body;
    return std::ranges::count(reply.body, '\n');
  }

  // The value of a series such as `ready` on /metrics. It must be there, but for a series of
  // requests, which is 0 until its first reply.
  double metric(std::string_view series) const {
    const std::string page = get("/metrics").body;
    const std::string lead = fmt::format("\ntablesalt_{} ", series);
    const size_t at = page.find(lead);
    EXPECT_TRUE(at != std::string::npos || series.starts_with("request")) << "no " << series;
    return at == std::string::npos ? 0 : std::stod(page.substr(at + lead.size()));
  }

  // All that the server sends in reply to these bytes, until it hangs up.
  std::string reply_to(std::string_view bytes) const {
    RawConnection connection(port());
    connection.send(bytes);
    return connection.read_to_end();
  }

  TempDir folder_;
  std::optional<ServerProcess> server_;
};

}  // namespace tablesalt::testing
