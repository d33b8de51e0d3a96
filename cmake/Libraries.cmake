# Making each library twice, static and shared, from objects that are compiled once.
#
# `baton` and `baton_PART` are static, and `baton_shared` and `baton_PART_shared` are shared.
# baton::baton and baton::PART are the static ones, unless a parent project has BUILD_SHARED_LIBS.

# Gives a library, whose `name` is "baton" or a part's, its targets. `shared_type` is SHARED, or
# INTERFACE for a part that is inside the core's shared library.
function(baton_add_library name shared_type)
  cmake_parse_arguments(PARSE_ARGV 2 library "" "DESCRIPTION;ABOVE" "NEEDS;SYSTEM")
  set(static baton_${name})
  if(name STREQUAL baton)
    set(static baton)
  endif()
  set(shared ${static}_shared)

  add_library(${static} STATIC)
  # Install.cmake reads these.
  set_property(GLOBAL APPEND PROPERTY BATON_LIBRARIES ${static})
  set_target_properties(${static} PROPERTIES EXPORT_NAME ${name}
    BATON_DESCRIPTION "${library_DESCRIPTION}" BATON_ABOVE "${library_ABOVE}"
    BATON_NEEDS "${library_NEEDS}" BATON_SYSTEM "${library_SYSTEM}")
  if(MSVC)
    # A DLL's import library has the plain name.
    set_target_properties(${static} PROPERTIES OUTPUT_NAME ${static}_static)
  endif()

  if(BATON_BUILD_SHARED)
    add_library(${shared} ${shared_type})
    set_target_properties(${shared} PROPERTIES EXPORT_NAME ${name})
    if(shared_type STREQUAL SHARED)
      baton_name_shared_library(${shared} ${static})
    endif()
  endif()

  if(BUILD_SHARED_LIBS AND NOT PROJECT_IS_TOP_LEVEL)
    add_library(baton::${name} ALIAS ${shared})
  else()
    add_library(baton::${name} ALIAS ${static})
  endif()
endfunction()

# No release breaks a program that was linked to an earlier one, so the soname never changes.
function(baton_name_shared_library target name)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION 0)
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "")
  endif()
  if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
endfunction()

# Makes the calling folder the optional library baton::NAME, whose objects are baton_NAME_room.
# Whatever links it has BATON_HAS_NAME defined.
#
#   INSIDE       It uses the core's internal names. The shared core does not export those, so it
#                takes the part in. Any other part is a shared library of its own.
#   DESCRIPTION  For pkg-config.
#   ABOVE        The library that it builds on, if that is not the core.
#   NEEDS        Its dependencies, by their names in Dependencies.cmake.
#   SYSTEM       The system's libraries that it links.
#   SOURCES      Any besides the folder's own.
function(baton_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part INSIDE "DESCRIPTION;ABOVE" "NEEDS;SYSTEM;SOURCES")
  if(NOT part_ABOVE)
    set(part_ABOVE baton)
  endif()
  string(TOUPPER ${name} capitals)
  set(links ${part_SYSTEM})
  foreach(need ${part_NEEDS})
    baton_require(${need} BATON_BUILD_${capitals})
    list(APPEND links baton::external::${need})
  endforeach()

  set(room baton_${name}_room)
  baton_sources(sources .)
  add_library(${room} OBJECT ${sources} ${part_SOURCES})
  target_include_directories(${room} PUBLIC ${PROJECT_SOURCE_DIR}/include ..)
  target_link_libraries(${room} PUBLIC ${links})
  set(shared_type SHARED)
  set(holder baton_${name}_shared)
  if(part_INSIDE)
    target_link_libraries(${room} PUBLIC baton_dependencies)
    set(shared_type INTERFACE)
    set(holder baton_shared)
  endif()

  baton_add_library(${name} ${shared_type} DESCRIPTION "${part_DESCRIPTION}" ABOVE ${part_ABOVE}
                    NEEDS ${part_NEEDS} SYSTEM ${part_SYSTEM})
  target_sources(baton_${name} PRIVATE $<TARGET_OBJECTS:${room}>)
  target_link_libraries(baton_${name} PUBLIC ${part_ABOVE} PRIVATE ${links})
  target_compile_definitions(baton_${name} INTERFACE BATON_HAS_${capitals})
  if(NOT BATON_BUILD_SHARED)
    return()
  endif()

  target_sources(${holder} PRIVATE $<TARGET_OBJECTS:${room}>)
  target_link_libraries(${holder} PRIVATE ${links})
  target_compile_definitions(baton_${name}_shared INTERFACE BATON_HAS_${capitals})
  if(part_INSIDE)
    target_link_libraries(baton_${name}_shared INTERFACE ${part_ABOVE}_shared)
  else()
    target_link_libraries(baton_${name}_shared PUBLIC ${part_ABOVE}_shared)
  endif()
endfunction()
