#include <algorithm>

#include "http/gzip.h"
#include "server/embedded_files.h"
#include "server/routes/handlers.h"

namespace tablesalt {
namespace {

// A page may load only this server's files and talk only to it, and no other page may frame it.
// No string can become markup or script, except through the console's one policy, which escapes it.
constexpr std::string_view kHeaders =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types default\r\n"
    "Referrer-Policy: same-origin\r\n"
    "Cache-Control: no-cache\r\n";

}  // namespace

void get_file(Backend& /*backend*/, http::Exchange& exchange) {
  const std::string_view path = exchange.request.path();
  const auto files = embedded_files();
  const auto file = std::ranges::find(files, path, &EmbeddedFile::path);
  if (file == files.end()) {
    throw Error(Code::not_found, "there is no file {}", excerpt(path));
  }
  http::Response response{.content_type = file->content_type,
                          .headers = std::string(kHeaders),
                          .body = Bytes(file->bytes)};
  exchange.respond(exchange.request.accepts_gzip ? http::gzipped(std::move(response))
                                                 : std::move(response));
}

}  // namespace tablesalt
