#include <spdlog/spdlog.h>

#include "base/json_text.h"
#include "base/time_writer.h"
#include "ingest/flat_object.h"
#include "server/routes/handlers.h"

namespace tablesalt {
namespace {

constexpr size_t kMaxRequestBytes = 4 * KiB;

// Otherwise any local program could leave itself a token for the day that they are turned on.
void require_tokens_on(const Backend& backend) {
  if (!backend.keyring.is_on()) {
    throw Error(Code::forbidden,
                "tokens are off; start the server with TABLESALT_ADMIN_TOKEN or admin_token_file");
  }
}

void append_token(Bytes& out, const Token& token, std::string_view secret = {}) {
  const std::string created = format_time(token.created);
  const std::initializer_list<std::pair<std::string_view, std::string_view>> members = {
      {"id", token.id},
      {"token", secret},
      {"name", token.name},
      {"scope", kScopeNames[static_cast<size_t>(token.grant.scope)]},
      {"device", token.grant.device},
      {"prefix", token.grant.prefix},
      {"created", created}};
  for (char lead = '{'; const auto& [name, text] : members) {
    if (!text.empty()) {
      out.put(std::exchange(lead, ','));
      append_json_string(out, name);
      out.put(':');
      append_json_string(out, text);
    }
  }
  out.put('}');
}

http::Response reply_with(const Token& token, std::string_view secret = {}) {
  http::Response response{.headers = "Cache-Control: no-store\r\n"};
  append_token(response.body, token, secret);
  response.body.put('\n');
  return response;
}

}  // namespace

void post_token(Backend& backend, http::Exchange& exchange) {
  require_tokens_on(backend);
  if (exchange.request.body.size() > kMaxRequestBytes) {
    throw Error(Code::too_large, "a token's description may have {} bytes", kMaxRequestBytes);
  }
  Parameters given = parse_flat_object(exchange.request.body.view());
  std::string name(given.take("name").value_or(""));
  Grant grant = Grant::take_from(given);
  given.refuse_others();
  const Keyring::Minted minted = Keyring::mint(std::move(name), std::move(grant), wall_time());
  backend.write_and_reply(Keyring::mutation_to_add(*minted.token), exchange,
                          reply_with(*minted.token, minted.secret));
}

void get_tokens(Backend& backend, http::Exchange& exchange) {
  require_tokens_on(backend);
  run_on(backend.admin, exchange, [&] {
    http::Response response{.body = Bytes(R"({"tokens":[)")};
    for (std::string_view separator; const auto& token : backend.keyring.list()) {
      response.body.append(std::exchange(separator, ","));
      append_token(response.body, *token);
    }
    response.body.append("]}\n");
    exchange.respond(std::move(response));
  });
}

void delete_token(Backend& backend, http::Exchange& exchange) {
  require_tokens_on(backend);
  const std::string_view path = exchange.request.path();
  const auto token = backend.keyring.find(path.substr(path.rfind('/') + 1));
  // What was given may be a secret, so it is not repeated.
  const Error unknown(Code::not_found, "no token has that id; GET /v1/tokens lists them");
  if (!token) {
    throw Error(unknown);
  }
  spdlog::info("revoking the token {} named {}", token->id, excerpt(token->name));
  // A repeat is written too, since in a cluster the first try may have reached only some shards.
  backend.write_and_reply(Keyring::mutation_to_revoke(*token), exchange,
                          token->revoked ? http::error_response(unknown) : reply_with(*token));
}

}  // namespace tablesalt
