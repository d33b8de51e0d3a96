set(swarm_libraries session_test_support assembly_test_support store_test_support baton_store_room
                    ${all_rooms})
baton_add_tests(${swarm_libraries})

# The linker puts a broken rule in front of each of these.
foreach(call ballot_answer lineup_tally marks_write batch_add save_step berth_write)
  target_link_options(test_swarm_mutants PRIVATE LINKER:--wrap=bt_${call})
endforeach()
foreach(call judge row_await ration island_news_take)
  target_link_options(test_swarm_part_mutants PRIVATE LINKER:--wrap=bt_${call})
endforeach()

add_executable(soak soak/soak.c)
target_link_libraries(soak PRIVATE swarm_test_support test_support ${swarm_libraries})

foreach(program soak test_swarm_churn)
  target_sources(${program} PRIVATE soak/toy_crypto.c)
  foreach(call scalarmult_base scalarmult sign_detached sign_verify_detached
      aead_chacha20poly1305_ietf_encrypt aead_chacha20poly1305_ietf_decrypt)
    target_link_options(${program} PRIVATE LINKER:--wrap=crypto_${call})
  endforeach()
  target_link_options(${program} PRIVATE LINKER:--wrap=bt_stamp_search_on)
endforeach()

# It is long, so it starts early.
set_tests_properties(swarm/seeds PROPERTIES COST 400)
