#pragma once

#include <map>
#include <string>

// Each returns the exit status, or throws an Error for `main` to print.
namespace tablesalt {

int serve_command(const std::map<std::string, std::string>& flags, const std::string& config_file);
int verify_command(const std::string& folder);

}  // namespace tablesalt
