#include "server/access/token.h"

#include <algorithm>
#include <cctype>

#include "ingest/device_id.h"

namespace tablesalt {
namespace {

Result<Scope> parse_scope(std::string_view text) {
  const auto* found = std::ranges::find(kScopeNames, text);
  if (found == kScopeNames.end()) {
    return Error(Code::bad_parameter, "{} is not one of write, read, admin", excerpt(text));
  }
  return static_cast<Scope>(found - kScopeNames.begin());
}

}  // namespace

Result<std::string> parse_prefix(std::string_view text) {
  const auto last = static_cast<unsigned char>(text.back());
  if (last >= 0x80 || std::isalnum(last) != 0) {
    return Error(Code::bad_parameter,
                 "{} must end in a separator such as /, or plant1 would also cover plant10",
                 excerpt(text));
  }
  return parse_device(text);
}

Grant Grant::take_from(Parameters& given) {
  const auto scope = given.take_as<Scope>("scope", parse_scope);
  if (!scope) {
    throw Parameters::refusal("scope", "it is missing; give write, read or admin");
  }
  Grant grant{*scope, given.take_as<std::string>("device", parse_device).value_or(""),
              given.take_as<std::string>("prefix", parse_prefix).value_or("")};
  if (!grant.device.empty() && !grant.prefix.empty()) {
    throw Parameters::refusal("prefix", "a token is held to a device or to a prefix, not both");
  }
  if (grant.scope == Scope::admin && grant.is_held()) {
    throw Parameters::refusal("scope", "an admin token cannot be held to a device or a prefix");
  }
  return grant;
}

DeviceSet Grant::devices() const {
  DeviceSet covered;
  covered.narrow_to_prefix(prefix);
  if (!device.empty()) {
    covered.narrow_to({device});
  }
  return covered;
}

void Grant::require_covers(const Mutation& write) const {
  if (!is_held()) {
    return;
  }
  write.for_each_event([&](std::string_view id, EventRecord) {
    if (device.empty() ? !id.starts_with(prefix) : id != device) {
      throw Error(Code::forbidden, "the token is held to {}, not {}; nothing was stored",
                  excerpt(device + prefix), excerpt(id));
    }
  });
}

std::optional<Error> Grant::refusal(Need need) const {
  const Scope needed = need == Need::write   ? Scope::write
                       : need >= Need::admin ? Scope::admin
                                             : Scope::read;
  if (scope != Scope::admin && scope != needed) {
    return Error(Code::forbidden, "this route needs the scope {}, and the token has {}",
                 kScopeNames[static_cast<size_t>(needed)], kScopeNames[static_cast<size_t>(scope)]);
  }
  if (need == Need::read_all && is_held()) {
    return Error(Code::forbidden,
                 "this route is about the whole server, and the token is held to some devices");
  }
  return std::nullopt;
}

void Token::check_alive() const {
  if (revoked.load(std::memory_order_relaxed)) {
    throw Error(Code::unauthorized, "the token has been revoked");
  }
}

}  // namespace tablesalt
