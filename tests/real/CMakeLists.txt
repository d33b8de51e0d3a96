if(UNIX)
  add_executable(real_peer peer/peer.c)
  target_include_directories(real_peer PRIVATE ..)
  target_link_libraries(real_peer PRIVATE baton::baton)

  baton_add_tests(baton::baton)
  target_compile_definitions(real_test_support PRIVATE PEER_PROGRAM="$<TARGET_FILE:real_peer>")
  add_dependencies(real_test_support real_peer)
endif()
