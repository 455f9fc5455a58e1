#include "server/access/keyring.h"

#include <algorithm>
#include <charconv>
#include <mutex>

#include "server/access/secret.h"

namespace tablesalt {
namespace {

// A secret is this, the token's id, and random digits.
constexpr std::string_view kSecretPrefix = "tsalt_";
constexpr size_t kIdBytes = 8;
constexpr size_t kRandomBytes = 24;
constexpr size_t kSecretChars = kSecretPrefix.size() + 2 * (kIdBytes + kRandomBytes);

// A token is one row of the registry, at the time that it was made. Revoking it adds a field.
constexpr std::string_view kEntryPrefix = "token/";

Mutation entry_of(const Token& token,
                  std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
  MutationBuilder entry;
  for (const auto& [name, text] : fields) {
    entry.add_cell(entry.add_name(name), Value::string(text));
  }
  entry.end_event(std::string(kEntryPrefix) + token.id, token.created, 0);
  return std::move(entry).finish(Mutation::Kind::registry);
}

Grant grant_of(Keyring::Texts& texts) {
  Parameters granted;
  for (const char* field : {"scope", "device", "prefix"}) {
    if (!texts[field].empty()) {
      granted.add(field, std::string(texts[field]));
    }
  }
  return texts.contains("revoked") ? Grant{Scope::write} : Grant::take_from(granted);
}

// 0 for a text that is no id. Numbers are compared without a visit to the token's memory.
uint64_t number_of(std::string_view id) {
  uint64_t number = 0;
  const bool whole = std::from_chars(id.begin(), id.end(), number, 16).ptr == id.end();
  return whole && id.size() == 2 * kIdBytes ? number : 0;
}

void prefetch(const Token& token) {
  __builtin_prefetch(&token.hash);
  __builtin_prefetch(&token.grant.device);
  __builtin_prefetch(&token.id);
}

}  // namespace

Keyring::Keyring(std::string_view admin_token, const Snapshot& snapshot)
    : is_on_(!admin_token.empty()) {
  if (!is_on_) {
    return;
  }
  admin_->hash = hash_of_secret(admin_token);
  for (Merge entries = snapshot.scan_registry(); const auto batch = entries.next();) {
    load(*batch);
  }
}

void Keyring::load(const Batch& batch) {
  for (size_t entry = 0; entry < batch.device_count(); ++entry) {
    const size_t row = batch.rows_of(entry).begin;
    Texts texts;
    for (const Column& column : batch.columns) {
      if (const Range cells = column.cells_in({row, row + 1}); !cells.empty()) {
        texts[column.name] = column.value(cells.begin).text;
      }
    }
    enter(batch.device(entry), batch.times[row], std::move(texts));
  }
}

void Keyring::apply(const Mutation& registry) {
  const std::vector<std::string_view> names = registry.name_list();
  registry.for_each_event([&](std::string_view entry, EventRecord record) {
    Texts texts;
    record.for_each_cell([&](size_t name, const Value& value) { texts[names[name]] = value.text; });
    enter(entry, record.time(), std::move(texts));
  });
}

// An entry's texts may be all of its row, or just the one that revokes it.
void Keyring::enter(std::string_view entry, Nanos created, Texts texts) {
  if (!entry.starts_with(kEntryPrefix)) {
    return;
  }
  const std::string_view id = entry.substr(kEntryPrefix.size());
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Token>& token = by_id_[number_of(id)];
  if (!token) {
    token = std::make_shared<Token>();
    token->id = id;
    token->created = created;
    token->name = texts["name"];
    texts["hash"].copy(token->hash.data(), token->hash.size());
    token->grant = grant_of(texts);
  }
  token->revoked = token->revoked || texts.contains("revoked");
}

Result<std::shared_ptr<const Token>> Keyring::authenticate(std::string_view authorization) const {
  if (!is_on()) {
    return {admin_};
  }
  std::string decoded;
  const auto secret = secret_in(authorization, decoded);
  if (!secret) {
    return Error(Code::unauthorized,
                 "this server needs a token; send Authorization: Bearer TOKEN, or Basic with the "
                 "token as the password");
  }
  if (auto token = find_by_secret(*secret)) {
    return token;
  }
  if (same_hash(hash_of_secret(*secret), admin_->hash)) {
    return {admin_};
  }
  return Error(Code::unauthorized, "the token is not known, or has been revoked");
}

// A large fleet's tokens are not in the processor's cache, so one is fetched during the hash.
std::shared_ptr<const Token> Keyring::find_by_secret(std::string_view secret) const {
  if (secret.size() != kSecretChars || !secret.starts_with(kSecretPrefix)) {
    return nullptr;
  }
  const std::shared_lock lock(mutex_);
  const auto found = by_id_.find(number_of(secret.substr(kSecretPrefix.size(), 2 * kIdBytes)));
  if (found == by_id_.end()) {
    return nullptr;
  }
  prefetch(*found->second);
  const bool fits = same_hash(hash_of_secret(secret), found->second->hash);
  return fits && !found->second->revoked ? found->second : nullptr;
}

Keyring::Minted Keyring::mint(std::string name, Grant grant, Nanos now) {
  auto token = std::make_shared<Token>();
  token->id = random_hex(kIdBytes);
  token->name = std::move(name);
  token->grant = std::move(grant);
  token->created = now;
  std::string secret = std::string(kSecretPrefix) + token->id + random_hex(kRandomBytes);
  token->hash = hash_of_secret(secret);
  return {std::move(token), std::move(secret)};
}

Mutation Keyring::mutation_to_add(const Token& token) {
  return entry_of(token, {{"name", token.name},
                          {"scope", kScopeNames[static_cast<size_t>(token.grant.scope)]},
                          {"device", token.grant.device},
                          {"prefix", token.grant.prefix},
                          {"hash", {token.hash.data(), token.hash.size()}}});
}

Mutation Keyring::mutation_to_revoke(const Token& token) {
  return entry_of(token, {{"revoked", "yes"}});
}

std::shared_ptr<const Token> Keyring::find(std::string_view id) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_id_.find(number_of(id));
  return found == by_id_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<const Token>> Keyring::list() const {
  std::vector<std::shared_ptr<const Token>> tokens;
  {
    const std::shared_lock lock(mutex_);
    for (const auto& [id, token] : by_id_) {
      if (!token->revoked) {
        tokens.push_back(token);
      }
    }
  }
  std::ranges::sort(tokens, {},
                    [](const auto& token) { return std::tie(token->created, token->id); });
  return tokens;
}

}  // namespace tablesalt
