if(TARGET baton_lua)
  add_compile_definitions(LUA_TESTS_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}"
                          LUA_SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}/src/lua")
  baton_add_tests(baton_lua)
endif()
