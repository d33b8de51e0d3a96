if(TARGET baton_telemetry AND TARGET baton_command AND BATON_LOGGING AND NOT BATON_PLAYTEST)
  baton_add_tests(baton_telemetry_room session_test_support cli_test_support ${all_rooms}
                  PkgConfig::JANSSON)

  add_test(NAME telemetry/marks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_marks.sh)
  add_test(NAME telemetry/switches
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_switches.sh ${CMAKE_CURRENT_BINARY_DIR}/switches
                   ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER}
                   "$<JOIN:$<TARGET_PROPERTY:baton_command,LINK_OPTIONS>, >")
  set_tests_properties(telemetry/switches PROPERTIES LABELS slow TIMEOUT 1800)
endif()
