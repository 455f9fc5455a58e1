#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tablesalt::bench {

// At the fastest level, as a busy sender would.
std::string gzip(std::string_view bytes);
std::string gunzip(std::string_view packed);

// The content of a file, unpacked if it is gzipped.
std::string read_unpacked(const std::filesystem::path& file);

}  // namespace tablesalt::bench
