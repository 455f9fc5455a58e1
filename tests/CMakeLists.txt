find_package(GTest REQUIRED)
include(GoogleTest)

# Processes and folders for the tests and the benchmark.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(tablesalt_support STATIC ${support})
target_link_libraries(tablesalt_support PUBLIC tablesalt::http Snappy::snappy)
target_compile_definitions(tablesalt_support PRIVATE TABLESALT_BINARY="$<TARGET_FILE:tablesalt>")

# One program for each folder that mirrors a source folder, such as store_tests.
foreach(folder base store ingest query http cluster server config cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE tablesalt::config tablesalt_support GTest::gmock_main)
    target_compile_options(${folder}_tests PRIVATE -O1)
    target_compile_definitions(${folder}_tests PRIVATE TABLESALT_SOURCE="${PROJECT_SOURCE_DIR}")
    add_dependencies(${folder}_tests tablesalt)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST)
  endif()
endforeach()

# The console, in headless Chromium. They need `npm ci`, which ./dev test runs.
file(GLOB console_tests CONFIGURE_DEPENDS console/*_test.js)
foreach(source ${console_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME Console.${name}
           COMMAND ${CMAKE_COMMAND} -E env TABLESALT_BINARY=$<TARGET_FILE:tablesalt> node ${source})
endforeach()

# Without libFuzzer the targets are only compiled, so that they keep up with the code.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzz.cpp)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  if(TABLESALT_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE tablesalt::server tablesalt_support)
endforeach()
