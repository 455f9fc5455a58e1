#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <string>

#include "base/parameters.h"
#include "server/access/secret.h"
#include "store/mutation.h"
#include "store/selection.h"

namespace tablesalt {

enum class Scope : uint8_t { write, read, admin };
constexpr std::array<std::string_view, 3> kScopeNames = {"write", "read", "admin"};

// What a route asks of its caller.
enum class Need : uint8_t {
  nothing,
  write,
  read,      // and it shows only the caller's devices
  read_all,  // it is about the whole server
  admin,
  node,  // an admin, on a route that sees to its own freshness in a cluster
};

// A prefix of device ids that ends in a separator. The text is not empty.
Result<std::string> parse_prefix(std::string_view text);

// What a token allows.
struct Grant {
  Scope scope = Scope::admin;
  std::string device;  // at most one of these two is set
  std::string prefix;

  // Takes `scope`, `device` and `prefix`. Throws Error(bad_parameter).
  static Grant take_from(Parameters& given);

  bool is_held() const { return !device.empty() || !prefix.empty(); }
  DeviceSet devices() const;

  // Throws Error(forbidden) if an event is of any other device.
  void require_covers(const Mutation& write) const;

  // Error(forbidden), unless it is enough.
  std::optional<Error> refusal(Need need) const;
};

struct Token {
  // What every request reads comes first, and together.
  SecretHash hash{};
  std::atomic<bool> revoked = false;
  Grant grant;

  std::string id;
  std::string name;
  Nanos created = 0;

  // Throws Error(unauthorized) if it has been revoked, for a request that was already under way.
  void check_alive() const;
};

}  // namespace tablesalt
