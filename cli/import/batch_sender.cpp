#include "cli/import/batch_sender.h"

#include <boost/algorithm/string/predicate.hpp>

#include <charconv>
#include <thread>

#include "base/error.h"
#include "base/time.h"
#include "ingest/import/write_reply.h"

namespace tablesalt {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr milliseconds kFirstPause = 100ms;
constexpr milliseconds kLongestPause = 10s;
constexpr milliseconds kPatience = 5min;
constexpr milliseconds kPatienceAtStart = 3s;  // silence from the first is likely a wrong --url

// A proxy answers 429, 502 or 504 for a server that is busy or away.
bool is_passing(int status) {
  return status == 503 || status == 507 || status == 429 || status == 502 || status == 504;
}

milliseconds retry_after(const http::Reply& reply) {
  const std::string_view text = reply.header("Retry-After");
  uint16_t seconds = 0;
  std::from_chars(text.begin(), text.end(), seconds);
  return std::chrono::seconds(seconds);
}

std::string describe(const http::Reply& reply) {
  return fmt::format("the server answered {}: {}", reply.status,
                     WriteReply::parse(reply.body).error);
}

size_t size_of_lines(std::string_view body, size_t count) {
  size_t size = 0;
  for (; count > 0; --count) {
    size = body.find('\n', size) + 1;
  }
  return size;
}

}  // namespace

BatchSender::BatchSender(const std::string& url, const std::string& ca_file,
                         const std::string& token, std::function<void(std::string_view)> on_retry)
    : client_(http::Client::for_url(url, ca_file)), on_retry_(std::move(on_retry)) {
  if (!ca_file.empty() && !boost::istarts_with(url, "https:")) {
    throw Error(Code::bad_config, "--ca-file needs an https --url; this one is not encrypted");
  }
  client_.set_token(token);
}

Delivery BatchSender::send(const EventBatch& batch) {
  Delivery delivery;
  send(batch.body.view(), batch.lines, delivery);
  return delivery;
}

// A batch goes again in halves if it is over the server's limit, or has more refusals than one
// reply lists.
void BatchSender::send(std::string_view body, std::span<const size_t> lines, Delivery& delivery) {
  const http::Reply response = post_with_retries(body);
  const WriteReply reply = WriteReply::parse(response.body);
  const bool too_large = response.status == 413;
  if ((too_large || reply.rejected > reply.refused.size()) && lines.size() > 1) {
    const size_t half = lines.size() / 2;
    const size_t cut = size_of_lines(body, half);
    send(body.substr(0, cut), lines.first(half), delivery);
    send(body.substr(cut), lines.subspan(half), delivery);
  } else if (reply.has_counts && response.status != 401 && response.status != 403) {
    delivery.stored += reply.accepted;
    for (const auto& [index, cause] : reply.refused) {
      delivery.refused.push_back({lines[std::min(index, lines.size() - 1)], cause});
    }
  } else if (too_large) {
    delivery.refused.push_back({lines.front(), reply.error});
  } else {
    throw Error(Code::bad_request, "lines {} to {}: {}{}", lines.front(), lines.back(),
                describe(response),
                response.status == 401 ? " (import takes its token from TABLESALT_TOKEN)" : "");
  }
}

http::Reply BatchSender::post_with_retries(std::string_view body) {
  const auto start = Clock::now();
  for (milliseconds pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    std::string failure;
    http::Reply reply;
    try {
      reply = client_.post("/v1/events", body, {{"Content-Type", "application/x-ndjson"}});
      ever_answered_ = true;
      if (!is_passing(reply.status)) {
        return reply;
      }
      failure = describe(reply);
    } catch (const http::UntrustedServer& error) {
      throw Error(Code::bad_config, "{}; check --url, and give its signer with --ca-file",
                  error.what());
    } catch (const std::runtime_error& error) {
      failure = error.what();
    }
    if (Clock::now() - start > (ever_answered_ ? kPatience : kPatienceAtStart)) {
      throw Error(Code::io_error, "{}{}", failure,
                  ever_answered_ ? "" : "; start `tablesalt serve`, or check --url");
    }
    if (pause == kFirstPause) {
      on_retry_(failure);
    }
    std::this_thread::sleep_for(std::clamp(retry_after(reply), pause, kLongestPause));
  }
}

}  // namespace tablesalt
