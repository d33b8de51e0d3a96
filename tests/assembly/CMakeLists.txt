baton_add_tests(session_test_support ${all_rooms})
