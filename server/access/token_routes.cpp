#include "server/access/token_routes.h"

#include <spdlog/spdlog.h>

#include "base/json_text.h"
#include "base/time_writer.h"
#include "ingest/flat_object.h"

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

// Stores a change to a token, puts it into force, and replies with the token.
void commit(Backend& backend, http::Exchange& exchange, Mutation change, const Token& token,
            std::string_view secret, std::function<void()> enforce) {
  exchange.draft = {.headers = "Cache-Control: no-store\r\n"};
  append_token(exchange.draft.body, token, secret);
  exchange.draft.body.put('\n');
  backend.write(std::move(change), [&exchange, enforce = std::move(enforce)](const Error* error) {
    if (error == nullptr) {
      enforce();
    }
    reply_to_write(exchange, error);
  });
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
  commit(backend, exchange, Keyring::mutation_to_add(*minted.token), *minted.token, minted.secret,
         [&backend, token = minted.token] { backend.keyring.add(token); });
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
  if (!token) {
    // What was given may be a secret, so it is not repeated.
    throw Error(Code::not_found, "no token has that id; GET /v1/tokens lists them");
  }
  commit(backend, exchange, Keyring::mutation_to_revoke(*token), *token, {}, [&backend, token] {
    backend.keyring.revoke(token->id);
    spdlog::info("revoked the token {} named {}", token->id, excerpt(token->name));
  });
}

}  // namespace tablesalt
