# The `baton` command, which sees only the public API and the `net` module's script.h.

# The files that `baton new` writes.
set(template
    ${CMAKE_CURRENT_SOURCE_DIR}/template/main.lua
    ${CMAKE_CURRENT_SOURCE_DIR}/template/.luarc.json
    ${PROJECT_SOURCE_DIR}/src/lua/net.d.lua)
add_custom_command(OUTPUT template.c DEPENDS ../embed.cmake ${template} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${template}" -DOUTPUT=template.c -DHEADER=cli/template.h
          -DTABLE=bt_template_files -P ${PROJECT_SOURCE_DIR}/src/embed.cmake)

# absent.c stands in for the subcommands that are left out here.
baton_sources(sources .)
if(NOT BATON_BUILD_LUA)
  set(for_games check cloud list play replay run schema serve sim telemetry terminal)
  list(JOIN for_games | for_games)
  list(FILTER sources EXCLUDE REGEX "/(${for_games})(_[a-z_]+)?\\.c$")
  list(APPEND sources ../lua/nearest.c)
endif()
if(NOT BATON_BUILD_STORE)
  list(FILTER sources EXCLUDE REGEX "/(json_values|world[a-z_]*)\\.c$")
endif()
if(NOT BATON_BUILD_STORE AND NOT BATON_BUILD_TELEMETRY)
  list(FILTER sources EXCLUDE REGEX "/(logs|log_(alignment|reader|report))\\.c$")
endif()

# The layer over the operating system, which tests of the command's parts link too.
set(system ${sources})
set(of_system "/((child|files|hotline|shell_word|signals|system)_[a-z]+|console|paths)\\.c$")
list(FILTER system INCLUDE REGEX ${of_system})
list(FILTER sources EXCLUDE REGEX ${of_system})
add_library(baton_cli_system STATIC ${system} ../kit/prose.c)
target_include_directories(baton_cli_system PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

add_executable(baton_command ${sources} ${CMAKE_CURRENT_BINARY_DIR}/template.c)
set_target_properties(baton_command PROPERTIES
  OUTPUT_NAME baton RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(baton_command PRIVATE baton_cli_system)

# The manifest makes UTF-8 the code page. The stack is as deep as Linux's, for Lua's sake.
if(MSVC)
  target_sources(baton_command PRIVATE baton.manifest)
  target_link_options(baton_command PRIVATE /STACK:8388608)
elseif(WIN32)
  target_sources(baton_command PRIVATE baton.rc)
  target_link_options(baton_command PRIVATE LINKER:--stack,8388608)
endif()

# It is linked statically, so that it can be copied to a server alone.
target_link_libraries(baton_command PRIVATE baton)
foreach(part store postgres cloud telemetry inspect)
  if(TARGET baton_${part})
    target_link_libraries(baton_command PRIVATE baton_${part})
  endif()
endforeach()
if(BATON_BUILD_STORE OR BATON_BUILD_TELEMETRY)
  baton_require(jansson BATON_BUILD_PROGRAMS)
  target_link_libraries(baton_command PRIVATE baton::external::jansson)
endif()
if(BATON_BUILD_LUA)
  target_link_libraries(baton_command PRIVATE baton_lua)
endif()
if(BATON_BUILD_LUA AND NOT WIN32)
  # Not the whole target: its flags choose a version of POSIX, as each file here does for itself.
  baton_require(curses BATON_BUILD_LUA)
  target_link_libraries(baton_command PRIVATE
                        $<TARGET_PROPERTY:baton::external::curses,INTERFACE_LINK_LIBRARIES>)
  target_include_directories(baton_command SYSTEM PRIVATE
                             $<TARGET_PROPERTY:baton::external::curses,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
