if(TARGET baton_cloud AND TARGET baton_command)
  include_directories(${PROJECT_SOURCE_DIR}/src)
  baton_add_tests(cli_test_support store_test_support baton::cloud)
endif()
