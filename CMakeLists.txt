cmake_minimum_required(VERSION 3.21)

file(STRINGS include/baton/core.h baton_version REGEX "^#define BATON_VERSION ")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/baton/core.h)
string(REGEX MATCH "[0-9.]+" baton_version "${baton_version}")
project(baton VERSION ${baton_version} LANGUAGES C
        DESCRIPTION "The multiplayer layer of a game, with sessions that outlive their host")

include(cmake/Choices.cmake)
include(cmake/Options.cmake)
include(cmake/Sources.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Libraries.cmake)

add_subdirectory(src)

if(BATON_BUILD_PROGRAMS)
  if(BATON_BUILD_LUA)
    add_subdirectory(src/lua)
  endif()
  add_subdirectory(src/cli)
endif()

if(BATON_BUILD_SAMPLES OR BATON_BUILD_TESTS)
  add_subdirectory(samples)
endif()
if(BATON_BUILD_STORE AND TARGET demo_story)
  add_subdirectory(bench)
endif()

if(BATON_INSTALL)
  include(cmake/Install.cmake)
endif()

if(BATON_BUILD_TESTS)
  enable_testing()
  # Several folders of tests call these themselves.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(JANSSON QUIET IMPORTED_TARGET jansson)
  pkg_check_modules(LIBPQ QUIET IMPORTED_TARGET libpq)
  add_subdirectory(tests)
endif()
