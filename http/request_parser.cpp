#include "http/request_parser.h"

#include <boost/beast/core/string.hpp>
#include <boost/beast/http/error.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include "base/limits.h"

namespace tablesalt::http {
namespace {

namespace beast = boost::beast;
using beast::iequals;

bool allows_gzip(beast::string_view accept_encoding) {
  for (const auto& [coding, parameters] : beast::http::ext_list(accept_encoding)) {
    if (iequals(coding, "gzip")) {
      return std::ranges::none_of(parameters.begin(), parameters.end(), [](const auto& parameter) {
        return parameter.second.find_first_not_of("0.") == beast::string_view::npos;  // q=0
      });
    }
  }
  return false;
}

}  // namespace

RequestParser::RequestParser(Request& request, size_t max_body)
    : request_(request), max_body_(max_body) {
  header_limit(kMaxHeaderBytes);
  body_limit(max_body);
  request.target.clear();
  request.host.clear();
  request.authorization.clear();
  request.origin.reset();
  request.if_match.reset();
  request.gzipped = request.snappy = request.accepts_gzip = false;
}

size_t RequestParser::take(std::string_view bytes) {
  Status status;
  const size_t taken = put(boost::asio::buffer(bytes), status);
  if (!status || status == beast::http::error::need_more) {
    return taken;
  }
  if (status == beast::http::error::body_limit) {
    throw Error(Code::too_large,
                "the body has over {} bytes; send less at a time, or raise max_body", max_body_);
  }
  if (status == beast::http::error::header_limit) {
    throw Error(Code::headers_too_large, "the URL and headers have over {} bytes", kMaxHeaderBytes);
  }
  throw Error(Code::bad_request, "the request is not valid HTTP: {}", status.message());
}

void RequestParser::on_request_impl(beast::http::verb, View method, View target, int version,
                                    Status&) {
  is_head_ = method == "HEAD";
  is_http10_ = version == 10;
  request_.method = is_head_ ? "GET" : std::string_view(method);
  request_.target = std::string_view(target);
}

void RequestParser::on_field_impl(beast::http::field field, View, View value, Status&) {
  if (is_header_done()) {
    return;  // a trailer
  }
  switch (field) {
    case beast::http::field::host:
      request_.host = std::string_view(value);
      break;
    case beast::http::field::authorization:
      request_.authorization = std::string_view(value);
      break;
    case beast::http::field::origin:
      request_.origin = std::string_view(value);
      break;
    case beast::http::field::if_match:
      request_.if_match = (request_.if_match ? *request_.if_match + ',' : "").append(value);
      break;
    case beast::http::field::expect:
      expects_continue_ = iequals(value, "100-continue");
      break;
    case beast::http::field::accept_encoding:
      request_.accepts_gzip = allows_gzip(value);
      break;
    case beast::http::field::content_encoding:
      request_.gzipped = iequals(value, "gzip") || iequals(value, "x-gzip");
      request_.snappy = iequals(value, "snappy");
      // Some clients put their character set here.
      if (!request_.gzipped && !request_.snappy && !value.empty() && !iequals(value, "identity") &&
          !iequals(value, "utf-8")) {
        throw Error(Code::unsupported_encoding,
                    "the Content-Encoding {} is not supported; use gzip or none", excerpt(value));
      }
      break;
    case beast::http::field::transfer_encoding:
      // Beast would ignore it, and take the body for the next request.
      if (!iequals(value, "chunked")) {
        throw Error(Code::bad_request, "the Transfer-Encoding {} is not supported; use chunked",
                    excerpt(value));
      }
      break;
    default:
      break;
  }
}

size_t RequestParser::on_body_impl(View body, Status&) {
  request_.body.append(body);
  return body.size();
}

}  // namespace tablesalt::http
