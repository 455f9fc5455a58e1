#include "server/access/secret.h"

#include <boost/algorithm/hex.hpp>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <strings.h>

#include <memory>

#include "base/error.h"
#include "base/split.h"

namespace tablesalt {
namespace {

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::optional<std::string_view> credentials_of(std::string_view scheme, std::string_view header) {
  if (header.size() <= scheme.size() ||
      strncasecmp(header.data(), scheme.data(), scheme.size()) != 0) {
    return std::nullopt;
  }
  return trim_spaces(header.substr(scheme.size()));
}

std::optional<std::string> password_in(std::string base64) {
  std::string plain(base64.size(), '\0');
  const int size =
      EVP_DecodeBlock(bytes_of(plain), bytes_of(base64), static_cast<int>(base64.size()));
  plain.resize(size < 0 ? 0 : plain.find_last_not_of('\0') + 1);  // padding decodes to zeros
  const size_t colon = plain.find(':');
  return colon == std::string::npos ? std::nullopt : std::optional(plain.substr(colon + 1));
}

}  // namespace

std::string random_hex(size_t bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(bytes_of(random), static_cast<int>(bytes)) != 1) {
    throw Error(Code::internal, "the system gives no random numbers");
  }
  return boost::algorithm::hex_lower(random);
}

std::string hash_of_secret(std::string_view secret) {
  // Looking the algorithm up for each request would take longer than the hash.
  static const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> sha256(
      EVP_MD_fetch(nullptr, "SHA256", nullptr), EVP_MD_free);
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  if (EVP_Digest(secret.data(), secret.size(), bytes_of(hash), nullptr, sha256.get(), nullptr) !=
      1) {
    throw Error(Code::internal, "OpenSSL cannot compute SHA-256");
  }
  return hash;
}

bool same_hash(std::string_view a, std::string_view b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::optional<std::string> secret_in(std::string_view authorization) {
  if (const auto token = credentials_of("Bearer ", authorization)) {
    return std::string(*token);
  }
  const auto basic = credentials_of("Basic ", authorization);
  return basic ? password_in(std::string(*basic)) : std::nullopt;
}

}  // namespace tablesalt
