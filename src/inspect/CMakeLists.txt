# The inspector: a library of its own, so that a game without it needs neither libmicrohttpd nor
# jansson.

find_file(BATON_DYGRAPHS dygraph.min.js PATHS /usr/share/javascript/dygraphs NO_CMAKE_FIND_ROOT_PATH
          DOC "dygraph.min.js, from Debian's libjs-dygraphs or npm's dygraphs")
if(NOT BATON_DYGRAPHS)
  message(FATAL_ERROR "The inspector needs dygraph.min.js, of dygraphs 2. Install libjs-dygraphs, or "
          "set BATON_DYGRAPHS to that file. To do without it, pass -DBATON_BUILD_INSPECT=OFF.")
endif()

file(GLOB assets CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
list(APPEND assets ${BATON_DYGRAPHS})
add_custom_command(OUTPUT assets.c DEPENDS ../embed.cmake ${assets} VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=assets.c -DHEADER=inspect/assets.h
          -DTABLE=bt_assets -P ${PROJECT_SOURCE_DIR}/src/embed.cmake)

if(WIN32)
  set(sockets ws2_32)
endif()
baton_add_part(inspect DESCRIPTION "Baton's inspector and metrics" NEEDS microhttpd jansson
               SYSTEM ${sockets} SOURCES ../kit/prose.c ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
