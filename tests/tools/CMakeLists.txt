add_test(NAME tools/rooms COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_rooms.sh)
add_test(NAME tools/packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_packages.sh)

# The library's own objects, linked as a shared build links them.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  get_target_property(objects baton SOURCES)
  add_library(baton_as_shared SHARED ${objects})
  if(NOT BUILD_SHARED_LIBS)
    target_sources(baton_as_shared PRIVATE $<TARGET_OBJECTS:baton_store_room>)
  endif()
  target_link_libraries(baton_as_shared PRIVATE baton_dependencies baton_store_dependencies)
  add_test(NAME tools/exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_exports.sh
                                      $<TARGET_FILE:baton_as_shared> ${CMAKE_C_COMPILER})
endif()
