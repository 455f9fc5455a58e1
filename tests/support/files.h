#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Each of these throws if it fails.
namespace tablesalt::testing {

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// Makes a data folder of a backup, with the real `tar`.
void unpack_backup(std::string_view backup, const std::filesystem::path& into);

}  // namespace tablesalt::testing
