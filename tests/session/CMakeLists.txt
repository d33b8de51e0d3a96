baton_add_tests(${all_rooms})

# It searches all that sessions are told for addresses.
target_link_options(test_session_routes PRIVATE LINKER:--wrap=bt_endpoint_poll)
