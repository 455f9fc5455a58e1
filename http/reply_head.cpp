#include "http/reply_head.h"

#include <boost/beast/http/status.hpp>
#include <fmt/format.h>

namespace tablesalt::http {

void append_head(Bytes& out, const Response& response, Framing framing, bool keep_alive) {
  const auto append_number = [&](size_t number) {
    const fmt::format_int digits(number);
    out.append({digits.data(), digits.size()});
  };
  out.append("HTTP/1.1 ");
  append_number(response.status);
  out.put(' ');
  out.append(obsolete_reason(static_cast<boost::beast::http::status>(response.status)));
  out.append("\r\nContent-Type: ");
  out.append(response.content_type);
  out.append("\r\nX-Content-Type-Options: nosniff\r\n");
  out.append(response.headers);
  if (framing == Framing::length) {
    out.append("Content-Length: ");
    append_number(response.body.size());
    out.append("\r\n");
  } else if (framing == Framing::chunks) {
    out.append("Transfer-Encoding: chunked\r\n");
  }
  out.append(keep_alive ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n");
}

}  // namespace tablesalt::http
