#pragma once

#include <boost/asio/ssl/context.hpp>

#include <memory>
#include <string>

// TLS 1.2 and later. Each throws Error(bad_config), naming the file, if it cannot load one.
namespace tablesalt::http {

using TlsContext = std::shared_ptr<boost::asio::ssl::context>;

// From PEM files: a certificate with its chain, and its key.
TlsContext server_tls(const std::string& certificate_file, const std::string& key_file);

// Trusts the certificates in a PEM file, or the system's if it is "".
TlsContext client_tls(const std::string& ca_file);

}  // namespace tablesalt::http
