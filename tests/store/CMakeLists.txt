baton_add_tests(baton_store_room ${all_rooms})
