#include "http/message.h"

#include <boost/url/pct_string_view.hpp>
#include <spdlog/spdlog.h>

#include "base/json_text.h"

namespace tablesalt::http {
namespace {

// Boost.URL's query parser refuses the raw `>` and `[` that curl sends, so only its decoder is
// used.
std::optional<std::string> decoded(std::string_view text) {
  const auto escaped = boost::urls::make_pct_string_view(text);
  if (!escaped) {
    return std::nullopt;
  }
  boost::urls::encoding_opts options;
  options.space_as_plus = true;
  return escaped->decode(options);
}

}  // namespace

Parameters Request::parameters() const {
  Parameters parameters;
  for (std::string_view rest = std::string_view(target).substr(path().size()); !rest.empty();) {
    rest.remove_prefix(1);
    const std::string_view pair = rest.substr(0, rest.find('&'));
    rest.remove_prefix(pair.size());
    if (!pair.empty()) {
      const std::string_view name = pair.substr(0, pair.find('='));
      parameters.add(decoded(name).value_or(std::string(name)),
                     decoded(pair.substr(std::min(name.size() + 1, pair.size()))));
    }
  }
  return parameters;
}

void append_error_members(Bytes& out, const Error& error) {
  out.append(R"("error":)");
  append_json_string(out, error.message());
  out.append(R"(,"code":)");
  append_json_string(out, name_of(error.code()));
}

Response error_response(const Error& error, std::string_view more) {
  Response response{.status = http_status_of(error.code())};
  if (response.status == 500) {
    spdlog::error("a request failed: {}", error.message());
  }
  if (response.status == 401) {
    // Not Basic: a browser would then keep the password, and send it on any page's behalf.
    response.headers = "WWW-Authenticate: Bearer realm=\"tablesalt\"\r\n";
  }
  if (response.status == 503) {
    response.headers = "Retry-After: 1\r\n";
  }
  response.body.put('{');
  append_error_members(response.body, error);
  response.body.append(more);
  response.body.append("}\n");
  return response;
}

}  // namespace tablesalt::http
