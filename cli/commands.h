#pragma once

#include <map>
#include <string>
#include <vector>

#include "ingest/import/options.h"

// Each returns the exit status, or throws an Error for `main` to print.
namespace tablesalt {

struct ServeCommand {
  std::map<std::string, std::string> flags;  // by the name of their setting
  std::string config_file;
  bool is_demo = false;
};

struct ImportCommand {
  std::vector<std::string> files;
  std::string url = "http://127.0.0.1:7258";
  std::string ca_file;
  bool dry_run = false;
  ImportOptions options;
};

struct ReshardCommand {
  std::vector<std::string> sources;
  std::string into;
  size_t shards = 0;
};

int serve_command(ServeCommand command);
int import_command(const ImportCommand& command);
int verify_command(const std::string& folder);
int reshard_command(const ReshardCommand& command);
int detach_command(const std::string& folder);

}  // namespace tablesalt
