if(TARGET baton_command)
  include_directories(${PROJECT_SOURCE_DIR}/src)
  add_compile_definitions(BATON_COMMAND="$<TARGET_FILE:baton_command>"
                          SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}")
  baton_add_tests(baton PkgConfig::JANSSON)
  add_dependencies(cli_test_support baton_command)
endif()
