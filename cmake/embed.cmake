# embed_files(TARGET [URL_PATH FILE]...) compiles the files into TARGET, as the table that
# server/embedded_files.h declares. The build runs this same file as a script to write that table.

function(embed_files target)
  set(table ${PROJECT_BINARY_DIR}/embedded_files.cpp)
  set(files ${ARGN})
  set(paths "")
  set(sources "")
  while(files)
    list(POP_FRONT files path source)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND paths ${path})
    list(APPEND sources ${source})
  endwhile()
  add_custom_command(
    OUTPUT ${table}
    COMMAND ${CMAKE_COMMAND} "-DTABLE=${table}" "-DPATHS=${paths}" "-DSOURCES=${sources}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${sources} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${table})
endfunction()

function(write_table)
  set(type.css "text/css; charset=utf-8")
  set(type.html "text/html; charset=utf-8")
  set(type.js "text/javascript; charset=utf-8")
  set(type.json "application/json")
  set(type.svg "image/svg+xml")
  set(type.txt "text/plain; charset=utf-8")
  set(rows "")
  foreach(path source IN ZIP_LISTS PATHS SOURCES)
    cmake_path(GET source EXTENSION LAST_ONLY extension)
    if(NOT DEFINED type${extension})
      message(FATAL_ERROR "${source} has no known content type")
    endif()
    file(READ ${source} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND rows "    {\"${path}\", \"${type${extension}}\", \"${bytes}\"sv},\n")
  endforeach()
  file(WRITE ${TABLE} "#include \"server/embedded_files.h\"

using namespace std::literals;

std::span<const tablesalt::EmbeddedFile> tablesalt::embedded_files() {
  static constexpr EmbeddedFile kFiles[] = {
${rows}  };
  return kFiles;
}
")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  write_table()
endif()
