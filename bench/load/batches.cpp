#include "bench/load/batches.h"

#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace tablesalt::bench {
namespace {

using namespace std::chrono_literals;

constexpr size_t kConnections = 4;

void post(const Server& server, http::Client& client, const Batch& batch) {
  std::string target = server.write_target() + batch.suffix;
  http::Headers headers;
  if (batch.gzipped) {
    headers.emplace_back("Content-Encoding", "gzip");
  }
  Stopwatch waited;
  http::Reply reply = client.post(target, batch.body, headers);
  while (reply.status == 503 && waited.seconds() < 120) {
    std::this_thread::sleep_for(100ms);
    reply = client.post(target, batch.body, headers);
  }
  server.check_written(reply, batch.events);
}

}  // namespace

Samples post_batches(const Server& server, std::span<const Batch> batches) {
  std::atomic<size_t> next = 0;
  auto send_share = [&] {
    http::Client client = server.client();
    Samples reply_ms;
    for (size_t index = next++; index < batches.size(); index = next++) {
      Stopwatch watch;
      post(server, client, batches[index]);
      reply_ms.add(watch.ms());
    }
    return reply_ms;
  };
  std::vector<std::future<Samples>> senders(kConnections);
  for (auto& sender : senders) {
    sender = std::async(std::launch::async, send_share);
  }
  Samples reply_ms;
  for (auto& sender : senders) {
    reply_ms.add(sender.get());
  }
  return reply_ms;
}

size_t post_paced(const Server& server, std::span<const Batch> batches, double events_per_second,
                  const std::stop_token& stop) {
  http::Client client = server.client();
  Stopwatch watch;
  double due_seconds = 0;
  size_t sent = 0;
  for (; sent < batches.size() && !stop.stop_requested(); ++sent) {
    post(server, client, batches[sent]);
    due_seconds += static_cast<double>(batches[sent].events) / events_per_second;
    std::this_thread::sleep_for(std::chrono::duration<double>(due_seconds - watch.seconds()));
  }
  return sent;
}

}  // namespace tablesalt::bench
