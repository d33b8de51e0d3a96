# What `cmake --install` gives. No installed file names the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/installing)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/baton)
# CMAKE_INSTALL_DOCDIR is named for the first project that asked, which may be a parent.
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/baton)
get_property(libraries GLOBAL PROPERTY BATON_LIBRARIES)

# Each library has an export of its own, so that only what a project asks for needs to be found.
function(baton_install_library target linkage)
  get_target_property(name ${target} EXPORT_NAME)
  install(TARGETS ${target} EXPORT baton-${linkage}-${name}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT baton-${linkage}-${name} NAMESPACE baton:: FILE ${linkage}.${name}.cmake
          DESTINATION ${package_folder})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY AND NOT name STREQUAL baton)
    # The core is beside it.
    set_property(TARGET ${target} APPEND PROPERTY
                 INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  endif()
endfunction()

# Sets `result` to how a .pc file names one of GNUInstallDirs' folders.
function(baton_pc_folder result folder)
  if(NOT IS_ABSOLUTE "${folder}")
    set(folder "\${prefix}/${folder}")
  endif()
  string(REPLACE " " "\\ " folder "${folder}")
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Installs baton[-PART]SUFFIX.pc, for the static library `target` or its shared twin.
function(baton_install_pc target linkage suffix)
  foreach(property EXPORT_NAME BATON_DESCRIPTION BATON_ABOVE BATON_NEEDS BATON_SYSTEM)
    get_property(${property} TARGET ${target} PROPERTY ${property})
  endforeach()
  string(REPLACE _ - module ${target}${suffix})
  set(requires)
  get_property(definitions TARGET ${target} PROPERTY INTERFACE_COMPILE_DEFINITIONS)
  set(cflags ${definitions})
  list(TRANSFORM cflags PREPEND -D)
  set(system ${BATON_SYSTEM})
  list(TRANSFORM system PREPEND -l)
  if(BATON_ABOVE)
    string(REPLACE _ - requires ${BATON_ABOVE}${suffix})
  else()
    list(APPEND cflags "-I\${includedir}")
    if(NOT WIN32)
      list(APPEND system -pthread)
    endif()
  endif()

  # The shared files require no other module, so that they work without its development package.
  set(libs)
  set(private)
  if(linkage STREQUAL static)
    set(libs "\${libdir}/$<TARGET_FILE_NAME:${target}>" ${system})
  else()
    get_target_property(type ${target}_shared TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      set(libs "-L\${libdir}" -l${target})
    else()
      set(private "-L\${libdir}" -l${target})
    endif()
  endif()
  foreach(need ${BATON_NEEDS})
    baton_describe(${need})
    list(GET known_LIBRARIES 0 library)
    if(linkage STREQUAL static)
      list(APPEND requires ${known_MODULE})
    else()
      list(APPEND private -l${library})
    endif()
  endforeach()
  if(linkage STREQUAL shared)
    list(APPEND private ${system})
  endif()

  foreach(words requires cflags libs private)
    list(JOIN ${words} " " ${words})
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/baton.pc.in ${staged}/${module}.pc.in @ONLY)
  file(GENERATE OUTPUT ${staged}/$<CONFIG>/${module}.pc INPUT ${staged}/${module}.pc.in)
  install(FILES ${staged}/$<CONFIG>/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}/")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
baton_pc_folder(pc_libdir "${CMAKE_INSTALL_LIBDIR}")
baton_pc_folder(pc_includedir "${CMAKE_INSTALL_INCLUDEDIR}")

set(part_facts)
set(part_names)
foreach(library ${libraries})
  baton_install_library(${library} static)
  baton_install_pc(${library} static -static)
  if(BATON_BUILD_SHARED)
    baton_install_library(${library}_shared shared)
    baton_install_pc(${library} shared "")
  else()
    baton_install_pc(${library} static "")
  endif()

  get_target_property(name ${library} EXPORT_NAME)
  get_property(above TARGET ${library} PROPERTY BATON_ABOVE)
  get_property(needs TARGET ${library} PROPERTY BATON_NEEDS)
  string(REGEX REPLACE "^baton_" "" above "${above}")
  list(APPEND part_names ${name})
  string(APPEND part_facts "\n  set(${name}_above \"${above}\")\n  set(${name}_needs \"${needs}\")")
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/baton-config.cmake.in ${staged}/baton-config.cmake @ONLY)
write_basic_package_version_file(${staged}/baton-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${staged}/baton-config.cmake ${staged}/baton-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake
        DESTINATION ${package_folder})

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/baton DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/src/lua/net.d.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/baton)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/love/baton DESTINATION ${CMAKE_INSTALL_DATADIR}/baton/love)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${doc_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${doc_folder})

if(TARGET baton_command)
  install(TARGETS baton_command)
endif()

# The man page is made by asking the command, so the command has to run here.
if(TARGET baton_command AND UNIX AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  set(script ${CMAKE_CURRENT_LIST_DIR}/man-page.sh)
  string(TIMESTAMP today %Y-%m-%d UTC)
  add_custom_command(OUTPUT ${staged}/baton.1 VERBATIM
    DEPENDS baton_command ${script} ${CMAKE_CURRENT_LIST_DIR}/man-page.awk
    COMMAND sh ${script} ${staged}/baton.1 ${today} ${CMAKE_CROSSCOMPILING_EMULATOR}
            $<TARGET_FILE:baton_command>)
  add_custom_target(baton_man_page ALL DEPENDS ${staged}/baton.1)
  install(FILES ${staged}/baton.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
