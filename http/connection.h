#pragma once

#include "http/request_reader.h"

namespace tablesalt::http {

// One client's socket, and the requests on it one after another. It stays on its network thread.
class Connection final : private Exchange {
 public:
  Connection(Socket socket, NetworkThread& thread, Shared& shared);

  Task<> run();

  // Ends the connection if its client has had its time, or is holding what others need.
  void sweep();

 private:
  Task<> serve_requests();
  bool admit();
  void dispatch();
  bool start_reply(const RequestParser& parser, bool all_read);

  std::string sender() const override { return transport_.peer().to_string(); }
  void respond(Response response) override;
  void hold_reply(Response response) override;

  bool is_overdue() const;
  void abort();

  NetworkThread& thread_;
  Shared& shared_;
  Transport transport_;
  Pace pace_;
  Signal signal_;
  ReplyWriter writer_;
  RequestReader reader_;
  Response response_;
};

}  // namespace tablesalt::http
