#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/answer/answer.h"
#include "bench/answer/query.h"
#include "bench/report/samples.h"
#include "bench/server/server.h"

namespace tablesalt::bench {

// One way to put a query to a server. `check` throws unless the reply gives that answer.
struct Call {
  std::string name;
  std::function<http::Reply(http::Client&)> send;
  std::function<void(const http::Reply&, const Answer&)> check;
};

Call get_call(const std::string& target, decltype(Call::check) check);

// The server's own way to ask the query, in its default format. Both must outlive the call.
Call usual_call(const Server& server, const Query& query);

// A query with its right answer. It is timed to the last byte of the reply, on a connection that is
// already open, and every reply is then checked.
class Probe {
 public:
  Probe(Query query, const History& history);

  const std::string& name() const { return query_.name; }
  const Query& query() const { return query_; }
  size_t values() const { return expected_.size(); }

  // Both return milliseconds. `repeat` goes on for a fraction of a second, and asks at least once.
  double ask(const Server& server);
  Samples repeat(const Server& server) { return repeat(server, usual_call(server, query_)); }
  Samples repeat(const Server& server, const Call& call);

 private:
  double ask(const Server& server, const Call& call, http::Client& client);

  Query query_;
  Answer expected_;
  std::string checked_call_;
  std::string checked_body_;  // A reply to that call with the same bytes needs no parsing.
};

std::vector<Probe> make_probes(const std::vector<Query>& queries, const History& history);

}  // namespace tablesalt::bench
