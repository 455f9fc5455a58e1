cmake_minimum_required(VERSION 3.25)
project(tablesalt VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
option(BUILD_TESTING "Build the tests and the benchmark" ON)

include(cmake/embed.cmake)
include(cmake/libraries.cmake)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # a false alarm in std::string, GCC bug 105329
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Wno-deprecated-declarations) # stable sorts trip it inside libstdc++ 12
endif()

# Makes the library `tablesalt::NAME` of every source in the folder NAME.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(tablesalt_${name} STATIC ${sources})
  add_library(tablesalt::${name} ALIAS tablesalt_${name})
  target_link_libraries(tablesalt_${name} PUBLIC ${ARGN})
endfunction()

add_layer(base fmt::fmt spdlog::spdlog FastFloat::fast_float Boost::headers ${CCTZ} Threads::Threads)
add_layer(store tablesalt::base LMDB::LMDB PkgConfig::XXHASH PkgConfig::ZSTD LibArchive::LibArchive)
add_layer(ingest tablesalt::store simdjson::simdjson ZLIB::ZLIB ${CSV})
add_layer(query tablesalt::store SQLite::SQLite3 Snappy::snappy PkgConfig::RE2)
add_layer(http tablesalt::base Boost::url OpenSSL::SSL ZLIB::ZLIB)
add_layer(cluster tablesalt::query tablesalt::http PkgConfig::NATS)
add_layer(server tablesalt::ingest tablesalt::cluster PkgConfig::PROMETHEUS)
add_layer(config tablesalt::server CLI11::CLI11 tomlplusplus::tomlplusplus)

# The files that the server gives out, each after its path in a URL.
set(served / server/console/index.html /console/dygraph.min.js ${DYGRAPHS})
file(GLOB_RECURSE console RELATIVE ${PROJECT_SOURCE_DIR}/server CONFIGURE_DEPENDS
     server/console/*.css server/console/*.js server/console/*.svg server/console/*.txt)
foreach(file ${console})
  list(APPEND served /${file} server/${file})
endforeach()
embed_files(tablesalt_server ${served} /openapi.json server/openapi.json)

file(GLOB_RECURSE commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(tablesalt ${commands})
target_link_libraries(tablesalt PRIVATE tablesalt::config)
target_compile_definitions(tablesalt PRIVATE TABLESALT_VERSION="${PROJECT_VERSION}")
include(cmake/package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
