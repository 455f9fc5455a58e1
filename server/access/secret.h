#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace tablesalt {

using SecretHash = std::array<char, 32>;

// That many bytes from the system's secure generator, in hex.
std::string random_hex(size_t bytes);

// SHA-256. A token is too random to guess, so a slow hash would add nothing.
SecretHash hash_of_secret(std::string_view secret);

// In constant time.
bool same_hash(const SecretHash& a, const SecretHash& b);

// The token of an Authorization header: `Bearer TOKEN`, or `Basic` with it as the password.
// It is a part of the header, or of `decoded`.
std::optional<std::string_view> secret_in(std::string_view authorization, std::string& decoded);

}  // namespace tablesalt
