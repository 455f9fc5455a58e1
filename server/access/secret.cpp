#include "server/access/secret.h"

#include <boost/algorithm/hex.hpp>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <memory>
#include <span>

#include "base/error.h"
#include "base/text.h"

namespace tablesalt {
namespace {

unsigned char* bytes_of(std::span<char> text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

std::optional<std::string_view> credentials_of(std::string_view scheme, std::string_view header) {
  if (header.size() <= scheme.size() || !same_letters(header.substr(0, scheme.size()), scheme)) {
    return std::nullopt;
  }
  return trim_spaces(header.substr(scheme.size()));
}

std::optional<std::string_view> password_in(std::string base64, std::string& plain) {
  plain.assign(base64.size(), '\0');
  const int size =
      EVP_DecodeBlock(bytes_of(plain), bytes_of(base64), static_cast<int>(base64.size()));
  plain.resize(size < 0 ? 0 : plain.find_last_not_of('\0') + 1);  // padding decodes to zeros
  const size_t colon = plain.find(':');
  return colon == std::string::npos ? std::nullopt
                                    : std::optional(std::string_view(plain).substr(colon + 1));
}

}  // namespace

std::string random_hex(size_t bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(bytes_of(random), static_cast<int>(bytes)) != 1) {
    throw Error(Code::internal, "the system gives no random numbers");
  }
  return boost::algorithm::hex_lower(random);
}

SecretHash hash_of_secret(std::string_view secret) {
  // Looking the algorithm up and making a context would take longer than the hash.
  static const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> sha256(
      EVP_MD_fetch(nullptr, "SHA256", nullptr), EVP_MD_free);
  thread_local const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
      EVP_MD_CTX_new(), EVP_MD_CTX_free);
  static_assert(sizeof(SecretHash) == SHA256_DIGEST_LENGTH);
  SecretHash hash{};
  if (!context || EVP_DigestInit_ex2(context.get(), sha256.get(), nullptr) != 1 ||
      EVP_DigestUpdate(context.get(), secret.data(), secret.size()) != 1 ||
      EVP_DigestFinal_ex(context.get(), bytes_of(hash), nullptr) != 1) {
    throw Error(Code::internal, "OpenSSL cannot compute SHA-256");
  }
  return hash;
}

bool same_hash(const SecretHash& a, const SecretHash& b) {
  return CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

std::optional<std::string_view> secret_in(std::string_view authorization, std::string& decoded) {
  if (const auto token = credentials_of("Bearer ", authorization)) {
    return token;
  }
  const auto basic = credentials_of("Basic ", authorization);
  return basic ? password_in(std::string(*basic), decoded) : std::nullopt;
}

}  // namespace tablesalt
