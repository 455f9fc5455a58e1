#pragma once

#include <boost/beast/http/basic_parser.hpp>

#include "http/message.h"

namespace tablesalt::http {

// Beast's parser, writing straight into a Request. It keeps only the headers that are used, and
// reserves nothing on the word of a Content-Length.
class RequestParser final : public boost::beast::http::basic_parser<true> {
 public:
  // Clears the request's headers, and keeps their memory.
  RequestParser(Request& request, size_t max_body);

  // Takes what it can of `bytes`, and returns how many. Throws an Error for a bad request.
  size_t take(std::string_view bytes);

  bool is_head() const { return is_head_; }
  bool is_http10() const { return is_http10_; }
  bool expects_continue() const { return expects_continue_ && !is_http10_; }

 private:
  using View = boost::beast::string_view;
  using Status = boost::beast::error_code;

  void on_request_impl(boost::beast::http::verb, View method, View target, int version,
                       Status&) override;
  void on_field_impl(boost::beast::http::field field, View, View value, Status&) override;
  size_t on_body_impl(View body, Status&) override;
  size_t on_chunk_body_impl(uint64_t, View body, Status& status) override {
    return on_body_impl(body, status);
  }
  void on_response_impl(int, View, int, Status&) override {}
  void on_header_impl(Status&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Status&) override {}
  void on_chunk_header_impl(uint64_t, View, Status&) override {}
  void on_finish_impl(Status&) override {}

  // It overrides where Beast has it. Older versions give trailers to on_field_impl.
  void on_trailer_field_impl(boost::beast::http::field, View, View, Status&) {}

  Request& request_;
  size_t max_body_;
  bool is_head_ = false;
  bool is_http10_ = false;
  bool expects_continue_ = false;
};

}  // namespace tablesalt::http
