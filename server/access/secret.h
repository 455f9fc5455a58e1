#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tablesalt {

// That many bytes from the system's secure generator, in hex.
std::string random_hex(size_t bytes);

// SHA-256. A token is too random to guess, so a slow hash would add nothing.
std::string hash_of_secret(std::string_view secret);

// In constant time.
bool same_hash(std::string_view a, std::string_view b);

// The token of an Authorization header: `Bearer TOKEN`, or `Basic` with it as the password.
std::optional<std::string> secret_in(std::string_view authorization);

}  // namespace tablesalt
