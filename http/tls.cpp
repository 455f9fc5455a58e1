#include "http/tls.h"

#include <unistd.h>

#include "base/error.h"

namespace tablesalt::http {
namespace {

namespace ssl = boost::asio::ssl;

TlsContext make_context(ssl::context::method side) {
  auto context = std::make_shared<ssl::context>(side);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  return context;
}

template <typename Load>
void load_file(std::string_view what, const std::string& file, Load&& load) {
  const auto failure = [&](const std::string& cause) {
    return Error(Code::bad_config, "cannot load the {} {}: {}", what, file, cause);
  };
  if (access(file.c_str(), R_OK) != 0) {
    throw failure(std::generic_category().message(errno));
  }
  try {
    load();
  } catch (const boost::system::system_error& error) {
    throw failure(error.code().message());
  }
}

}  // namespace

TlsContext server_tls(const std::string& certificate_file, const std::string& key_file) {
  TlsContext context = make_context(ssl::context::tls_server);
  // OpenSSL would otherwise ask on the terminal for an encrypted key's password.
  context->set_password_callback([](size_t, ssl::context::password_purpose) { return ""; });
  load_file("TLS key", key_file,
            [&] { context->use_private_key_file(key_file, ssl::context::pem); });
  load_file("TLS certificate", certificate_file,
            [&] { context->use_certificate_chain_file(certificate_file); });
  if (SSL_CTX_check_private_key(context->native_handle()) != 1) {
    throw Error(Code::bad_config, "the TLS key {} is not that of the certificate {}", key_file,
                certificate_file);
  }
  return context;
}

TlsContext client_tls(const std::string& ca_file) {
  TlsContext context = make_context(ssl::context::tls_client);
  context->set_verify_mode(ssl::verify_peer);
  if (ca_file.empty()) {
    context->set_default_verify_paths();
  } else {
    load_file("CA file", ca_file, [&] { context->load_verify_file(ca_file); });
  }
  return context;
}

}  // namespace tablesalt::http
