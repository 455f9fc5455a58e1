file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tablesalt_bench ${sources})
target_link_libraries(tablesalt_bench
  PRIVATE tablesalt_support CLI11::CLI11 fmt::fmt simdjson::simdjson ZLIB::ZLIB)
