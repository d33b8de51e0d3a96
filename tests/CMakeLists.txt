# Each test_NAME.c in a folder is one program and one CTest test, named FOLDER/NAME. The folder's
# other C files are shared by its tests.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC SHARED_DIRECTORY="${PROJECT_SOURCE_DIR}/../shared")

set(all_rooms baton_assembly baton_play baton_session baton_relay baton_replicate baton_world
              baton_link baton_driver baton_base)

# Adds the calling folder's tests, linked with the given rooms and libraries. The target
# FOLDER_tests builds them all.
function(baton_add_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB programs CONFIGURE_DEPENDS test_*.c)
  file(GLOB shared CONFIGURE_DEPENDS *.c)
  list(FILTER shared EXCLUDE REGEX "/test_[^/]*$")
  set(libraries test_support ${ARGN})
  if(shared)
    add_library(${folder}_test_support OBJECT ${shared})
    target_link_libraries(${folder}_test_support PRIVATE ${libraries})
    list(APPEND libraries ${folder}_test_support)
  endif()

  add_custom_target(${folder}_tests)
  foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    string(REGEX REPLACE "^test_" "" name ${name})
    add_executable(test_${folder}_${name} ${program})
    target_link_libraries(test_${folder}_${name} PRIVATE ${libraries})
    add_dependencies(${folder}_tests test_${folder}_${name})
    add_test(NAME ${folder}/${name} COMMAND test_${folder}_${name})
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
