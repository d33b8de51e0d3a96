if(TARGET baton_command)
  include_directories(${PROJECT_SOURCE_DIR}/src)
  add_compile_definitions(BATON_COMMAND="$<TARGET_FILE:baton_command>"
                          SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}")
  baton_add_tests(baton PkgConfig::JANSSON)
  target_sources(test_cli_lines PRIVATE ../../src/cli/lines.c ../../src/cli/console.c)
  add_dependencies(cli_test_support baton_command)
endif()
