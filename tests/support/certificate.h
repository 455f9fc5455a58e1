#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tablesalt::testing {

// A new self-signed certificate for 127.0.0.1 and its key, as PEM files in a folder.
struct Certificate {
  // With a `host_name`, it is for that name too.
  explicit Certificate(const std::filesystem::path& folder, const std::string& host_name = {});

  std::vector<std::string> serve_flags() const {
    return {"--tls-cert", file, "--tls-key", key_file};
  }

  std::string file;
  std::string key_file;
};

}  // namespace tablesalt::testing
