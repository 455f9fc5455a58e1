#include "cli/demo/demo.h"

#include <spdlog/spdlog.h>

#include <array>
#include <future>
#include <utility>

#include "base/limits.h"
#include "base/thread_pool.h"

namespace tablesalt {
namespace {

constexpr std::string_view kEvents = "/v1/events";
constexpr Nanos kHistory = 120 * kDay;
constexpr size_t kBatchBytes = MiB;
constexpr std::chrono::seconds kLivePace(2);

// Mistakes that real firmware makes, for the list of refusals.
constexpr auto kMistakes = std::to_array<std::string_view>({
    R"({"device":"porto/air-4","ts":86412,"temp":22.4,"humidity":51})",
    R"({"device":"oslo/pump-3","ts":"2106-02-07T06:28:15Z","flow":81.5})",
    R"({"serial":"FZ40-00917","temp":-18.6,"door_open":false})",
    R"({"device":"lyon/meter-2","energy_kwh":18204.5,"power_kw":)",
});

// Older history is sparser, so that months of it load at once.
Nanos step_at(Nanos age) {
  if (age > 2 * kDay) {
    return 20 * kMinute;
  }
  return age > 2 * kHour ? 2 * kMinute : 10 * kSecond;
}

// A request that crosses no socket, so it works whatever the address and the certificate.
class DirectExchange final : public http::Exchange {
 public:
  explicit DirectExchange(MemoryBudget& budget) : Exchange(budget) {}

  http::Response reply_from(http::Handler& handler) {
    if (auto refusal = handler.screen(*this)) {
      return std::move(*refusal);
    }
    auto reply = reply_.get_future();
    try {
      handler.handle(*this);
    } catch (const Error& error) {
      return http::error_response(error);
    }
    return reply.get();
  }

  std::string sender() const override { return "demo"; }
  void hold_reply(http::Response response) override { respond(std::move(response)); }

  // The promise moves out first, because this object may end as soon as it has a value.
  void respond(http::Response response) override {
    std::promise(std::move(reply_)).set_value(std::move(response));
  }

 private:
  std::promise<http::Response> reply_;
};

}  // namespace

Demo::Demo(http::Handler& service, const std::string& admin_token)
    : service_(service), authorization_(admin_token.empty() ? "" : "Bearer " + admin_token) {
  post("/v1/labels", fleet_.labels());
  post_history();
  for (const std::string_view mistake : kMistakes) {
    post(kEvents, Bytes(mistake));
  }
  live_ = std::jthread([this](const std::stop_token& stop) { post_live(stop); });
}

// A 400 needs no word in the log, since the refusals list it.
void Demo::post(std::string_view target, Bytes body) {
  MemoryBudget budget(16 * kBatchBytes);
  DirectExchange exchange(budget);
  exchange.request = {.method = "POST",
                      .target = std::string(target),
                      .authorization = authorization_,
                      .body = std::move(body)};
  if (const http::Response reply = exchange.reply_from(service_); reply.status > 400) {
    spdlog::warn("the demo could not post to {}: {}", target, reply.body.view());
  }
}

void Demo::post_history() {
  Bytes body;
  for (Nanos time = (start_ - kHistory) / kHour * kHour; time < start_;
       time += step_at(start_ - time)) {
    fleet_.append_events(body, time);
    if (body.size() >= kBatchBytes) {
      post(kEvents, std::exchange(body, Bytes()));
    }
  }
  post(kEvents, std::move(body));
}

void Demo::post_live(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    Bytes body;
    fleet_.append_events(body, wall_time());
    post(kEvents, std::move(body));
    sleep_unless_stopped(kLivePace, stop);
  }
}

}  // namespace tablesalt
