find_package(GTest REQUIRED)
include(GoogleTest)

# Processes and folders for the tests and the benchmark.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(tablesalt_support STATIC ${support})
target_link_libraries(tablesalt_support PUBLIC tablesalt::http)
target_compile_definitions(tablesalt_support PRIVATE TABLESALT_BINARY="$<TARGET_FILE:tablesalt>")
