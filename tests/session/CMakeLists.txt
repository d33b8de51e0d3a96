baton_add_tests(${all_rooms})
