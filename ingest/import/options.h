#pragma once

#include <string>
#include <vector>

namespace tablesalt {

// How to read files, as the user gave it. What is empty is left to the first pass, or has no use.
struct ImportOptions {
  std::string device;  // for rows that name none
  std::string device_column;
  std::string device_prefix;
  std::vector<std::string> time_columns;  // joined with a space
  std::string time_format;                // as for strptime
  std::string zone;
  std::string encoding;

  // For CSV alone.
  std::vector<std::string> missing;
  std::string delimiter;
  std::string decimal;

  // For JSON alone.
  std::string preset;
  std::string device_path;
  std::string ts_path;
  std::string fields_path;
};

}  // namespace tablesalt
