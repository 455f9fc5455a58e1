#include "server/request_body.h"

#include <algorithm>

#include "http/gzip.h"

namespace tablesalt {

Bytes& plain_body(const Backend& backend, http::Exchange& exchange, size_t limit) {
  Bytes& body = exchange.request.body;
  if (exchange.request.gzipped && !body.empty()) {
    body = http::gunzip(body.view(), std::min(limit, backend.options.http.max_body));
  }
  return body;
}

void trade_body_for(size_t bytes, Backend& backend, http::Exchange& exchange) {
  if (std::max(bytes, exchange.request.body.size()) > kInlineBytes) {
    exchange.request.body = Bytes();  // after gunzip it is far more than was counted
  }
  if (bytes <= kInlineBytes) {
    return;
  }
  const bool alone = backend.write_memory.used() == exchange.memory.bytes();
  if (!alone && !exchange.memory.try_resize(bytes)) {
    throw Error(Code::overloaded,
                "too many writes are waiting; nothing was stored, so send it again");
  }
  exchange.memory.resize(bytes);
}

void note_refused_body(const Error& cause, Backend& backend, const http::Exchange& exchange) {
  if (http_status_of(cause.code()) < 500) {
    backend.metrics.count_refusals(cause.code(), 1);
    const std::string_view text = exchange.request.body.view().substr(0, kMaxQuotedBytes);
    backend.rejects.add({wall_time(), exchange.sender(), cause, std::nullopt, std::string(text)});
  }
}

}  // namespace tablesalt
