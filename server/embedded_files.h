#pragma once

#include <span>
#include <string_view>

namespace tablesalt {

struct EmbeddedFile {
  std::string_view path;  // in a URL
  std::string_view content_type;
  std::string_view bytes;
};

// The files that CMakeLists.txt names. cmake/embed.cmake writes the definition.
std::span<const EmbeddedFile> embedded_files();

}  // namespace tablesalt
