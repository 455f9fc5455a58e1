#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <map>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "server/access/token.h"
#include "store/mutation.h"
#include "store/snapshot/snapshot.h"

namespace tablesalt {

// The tokens. The store's registry keeps them, with hashes in place of secrets;
// this is an index of it. Thread-safe.
class Keyring {
 public:
  struct Minted {
    std::shared_ptr<Token> token;
    std::string secret;
  };

  using Texts = std::map<std::string_view, std::string_view>;  // of an entry, by field

  // With no admin token, tokens are off and every caller is the admin.
  Keyring(std::string_view admin_token, const Snapshot& snapshot);

  bool is_on() const { return is_on_; }

  // The caller that an Authorization header names, or Error(unauthorized).
  Result<std::shared_ptr<const Token>> authenticate(std::string_view authorization) const;

  static Minted mint(std::string name, Grant grant, Nanos now);
  static Mutation mutation_to_add(const Token& token);
  static Mutation mutation_to_revoke(const Token& token);

  // Puts one of those into force, as the store applies it.
  void apply(const Mutation& registry);

  // It may have been revoked.
  std::shared_ptr<const Token> find(std::string_view id) const;

  // Those in force, the oldest first.
  std::vector<std::shared_ptr<const Token>> list() const;

 private:
  void load(const Batch& batch);
  void enter(std::string_view entry, Nanos created, Texts texts);
  std::shared_ptr<const Token> find_by_secret(std::string_view secret) const;

  bool is_on_;
  std::shared_ptr<Token> admin_ = std::make_shared<Token>();
  mutable std::shared_mutex mutex_;
  boost::unordered_flat_map<uint64_t, std::shared_ptr<Token>> by_id_;  // by the id's number
};

}  // namespace tablesalt
