#include "tests/support/certificate.h"

#include "tests/support/process.h"

namespace tablesalt::testing {

Certificate::Certificate(const std::filesystem::path& folder, const std::string& host_name)
    : file(folder / "certificate.pem"), key_file(folder / "key.pem") {
  const std::string names = host_name.empty() ? "IP:127.0.0.1" : "IP:127.0.0.1,DNS:" + host_name;
  run_program({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
               "-nodes", "-days", "1", "-subj", "/CN=tablesalt", "-addext",
               "subjectAltName=" + names, "-out", file, "-keyout", key_file});
}

}  // namespace tablesalt::testing
