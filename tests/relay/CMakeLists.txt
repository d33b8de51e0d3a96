add_library(relay_dynasty OBJECT ../session/dynasty.c)
target_link_libraries(relay_dynasty PRIVATE test_support baton_relay)
baton_add_tests(relay_dynasty baton_relay baton_link baton_driver baton_base)
