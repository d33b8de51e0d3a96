# The Spin model of succession. docs/model.md explains the bounds.

# The arguments after the name are those of search.sh.
function(add_search name)
  add_test(NAME model/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/search.sh ${ARGN})
  set_tests_properties(model/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS model)
endfunction()

# Members, rounds, rounds played, changes of line.
set(three 3 4 3 2)
set(four 4 3 3 1)
set(witnessed 2+witness 4 3 2)

add_search(three_members holds ${three} NONE ALL_PROMISES)
add_search(four_members holds ${four} NONE ALL_PROMISES)
add_search(two_members_and_a_witness holds ${witnessed} NONE ALL_PROMISES)
add_search(three_members_reach_two_takeovers fails ${three} NONE NO_SECOND_TAKEOVER)
add_search(four_members_reach_two_takeovers fails ${four} NONE NO_SECOND_TAKEOVER)

# Breaks one rule, within small bounds, and expects the claim to fail.
function(add_mutant members flaw claim)
  string(TOLOWER ${flaw} name)
  add_search(${name} fails ${members} 3 3 1 ${flaw} ${claim})
endfunction()

add_mutant(3 VOTE_FOR_OLDER_LINE LATER_HOSTS_HAVE_TICK)
add_mutant(3 VOTE_TWICE ONE_HOST_A_ROUND)
add_mutant(3 ACKNOWLEDGE_AFTER_VOTING LATER_HOSTS_HAVE_TICK)
add_mutant(3 FORGET_OLD_HEIRS LATER_HOSTS_HAVE_TICK)
add_mutant(3 FORGET_NEW_HEIRS LATER_HOSTS_HAVE_TICK)
add_mutant(3 PROMOTE_STALE_MIRROR LATER_HOSTS_HAVE_TICK)
add_mutant(3 PROMOTE_UNHEARD_MEMBER HEIRS_HAVE_TICK)
add_mutant(3 CHANGE_TWO_VOTERS ONE_HOST_A_ROUND)
add_mutant(3 SKIP_FIRST_AGREEMENT LATER_HOSTS_HAVE_TICK)
add_mutant(2+witness KEEP_SEAT_AFTER_RESTART LATER_HOSTS_HAVE_TICK)
add_mutant(2+witness WITNESS_AS_HALF_A_VOTE LATER_HOSTS_HAVE_TICK)
