if(TARGET demo_story)
  baton_add_tests(demo_story)
endif()
