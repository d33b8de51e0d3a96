baton_add_tests(baton_base)
