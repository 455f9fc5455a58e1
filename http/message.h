#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"
#include "base/memory_budget.h"
#include "base/parameters.h"
#include "base/time.h"

namespace tablesalt::http {

constexpr std::string_view kJson = "application/json";

struct Request {
  std::string method;  // GET for a HEAD too
  std::string target;
  std::string host;
  std::string authorization;
  std::optional<std::string> origin;
  std::optional<std::string> if_match;  // its lines, joined with commas
  bool gzipped = false;                 // the body is as it was sent
  bool snappy = false;                  // likewise; a handler refuses it where it is not expected
  bool accepts_gzip = false;
  Bytes body;

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }

  Parameters parameters() const;
};

// Appends the next piece of a body, and returns whether more follow. It is called on a worker
// thread, once the client has taken all but the last piece. If it throws, the reply is cut off.
using Stream = std::function<bool(Bytes&)>;

struct Response {
  int status = 200;
  std::string_view content_type = kJson;
  std::string headers;  // whole lines, of the server's own text
  Bytes body;
  Stream rest;  // if the body goes on
};

void append_error_members(Bytes& out, const Error& error);

// {"error":…,"code":…} with the error's status. `more` is further members, each after a comma.
Response error_response(const Error& error, std::string_view more = {});

// One request and the way to its reply. It lives until respond() is called; `abandoned` lives until
// the reply's stream is destroyed.
class Exchange {
 public:
  virtual ~Exchange() = default;

  Request request;
  Reservation memory;                   // for the body, and what is made of it
  std::atomic<bool> abandoned = false;  // the client has hung up
  Clock::time_point arrival;            // of the request's last byte
  size_t route = 0;  // for the handler's own use; 0 until it has seen the request

  std::shared_ptr<const void> caller;  // for the handler's own use
  Response draft;                      // for the handler's own use

  // The client's address. From any thread.
  virtual std::string sender() const = 0;

  // Call it once, from any thread.
  virtual void respond(Response response) = 0;

  // Instead of that: the reply goes out when this thread calls release_held_replies().
  virtual void hold_reply(Response response) = 0;

 protected:
  explicit Exchange(MemoryBudget& budget) : memory(budget) {}
};

// Sends the replies that this thread holds, waking each network thread once for them all.
void release_held_replies();

// What a server serves. Each is called on a network thread, and must not block.
class Handler {
 public:
  virtual ~Handler() = default;

  // Told why a request could not be read. What was read of it is in the exchange.
  virtual void note_unread(const Exchange& exchange, const Error& cause) = 0;

  // Sees a request before its body is read, and may answer it then.
  virtual std::optional<Response> screen(Exchange& exchange) = 0;

  // Sees to it that respond() is called, now or later, unless it throws.
  virtual void handle(Exchange& exchange) = 0;

  // Told of each reply as it starts, whoever made it.
  virtual void note_reply(const Exchange& exchange, int status) = 0;
};

}  // namespace tablesalt::http
