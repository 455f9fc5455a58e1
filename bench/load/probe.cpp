#include "bench/load/probe.h"

#include <utility>

#include "bench/answer/expected.h"
#include "bench/require.h"

namespace tablesalt::bench {
namespace {

constexpr double kRepeatSeconds = 0.3;

// Opens the connection with a request that touches no data. Its reply does not matter.
http::Client connected_client(const Server& server) {
  http::Client client = server.client();
  client.get("/favicon.ico");
  return client;
}

}  // namespace

Call get_call(const std::string& target, decltype(Call::check) check) {
  return {target, [target](http::Client& client) { return client.get(target); }, std::move(check)};
}

Call usual_call(const Server& server, const Query& query) {
  return get_call(server.query_target(query),
                  [&](const http::Reply& reply, const Answer& expected) {
                    server.check_answer(query, reply.body, expected);
                  });
}

Probe::Probe(Query query, const History& history)
    : query_(std::move(query)), expected_(expected_answer(query_, history)) {}

double Probe::ask(const Server& server) {
  http::Client client = connected_client(server);
  return ask(server, usual_call(server, query_), client);
}

Samples Probe::repeat(const Server& server, const Call& call) {
  http::Client client = connected_client(server);
  Samples reply_ms;
  for (Stopwatch watch; reply_ms.empty() || watch.seconds() < kRepeatSeconds;) {
    reply_ms.add(ask(server, call, client));
  }
  return reply_ms;
}

double Probe::ask(const Server& server, const Call& call, http::Client& client) {
  Stopwatch watch;
  http::Reply reply = call.send(client);
  double ms = watch.ms();
  try {
    require(reply.status == 200, "status {}", reply.status);
    if (call.name != checked_call_ || reply.body != checked_body_) {
      call.check(reply, expected_);
      checked_call_ = call.name;
      checked_body_ = std::move(reply.body);
    }
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{} answered {} wrongly: {}\n{:.500}", server.name(),
                                         call.name, error.what(), reply.body));
  }
  return ms;
}

std::vector<Probe> make_probes(const std::vector<Query>& queries, const History& history) {
  std::vector<Probe> probes;
  probes.reserve(queries.size());
  for (const Query& query : queries) {
    probes.emplace_back(query, history);
  }
  return probes;
}

}  // namespace tablesalt::bench
