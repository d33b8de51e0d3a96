/* Correct games raise no alarm, and the command's own manners. */
#include "cli/process.h"

#define COINS "\"$SOURCE/samples/coins\""
#define GAMES "\"$SOURCE/tests/sim/games\""

TEST(the_corrected_sample_passes_with_every_view_compared) {
    process *sim = run(0, "baton sim " COINS " --seeds 2 --seconds 15");
    await_line(sim, OUT, "Passed: 2 seeds of 4 players. ... 6 views compared.");
    await_line(sim, LOG, "Seed 1 of 2");
    await_line(sim, LOG, "simulated seconds a second");
    assert_lacks(said(sim, OUT), "took coin");
    assert_lacks(said(sim, LOG), "\r");
}

TEST(a_game_that_names_a_relay_is_simulated_without_it) {
    write_game("game", "net.host { relay = 'relay.example.org', relayOnly = true }");
    await_line(run(0, "baton sim game --seeds 1 --seconds 15"), OUT,
               "Passed: ... 3 views compared.");
}

TEST(a_seed_gives_the_same_bytes_in_every_process) {
    const char *first = said(run(0, "baton sim " COINS " --seconds 10 --seed 7"), OUT);
    assert_contains(first, " s  player 2   | took coin ");
    assert_string_equal(first, said(run(0, "baton sim " COINS " --seconds 10 --seed 7"), OUT));
    assert_string_not_equal(first, said(run(0, "baton sim " COINS " --seconds 10 --seed 8"), OUT));
}

TEST(a_long_seed_has_every_kind_of_fault) {
    static const char *const faults[] = {"reorders",    "crashes",         "starts to leave",
                                         "freezes",     "is cut off",      "splits",
                                         "cannot hear", "cannot be heard", "starts again"};
    write_game("game", "net.configure { tickRate = 10 }");
    const char *story = said(run(0, "baton sim game --players 6 --seconds 400 --seed 1"), OUT);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) assert_contains(story, faults[i]);
}

TEST(a_chosen_network_is_the_one_that_scripts_meet) {
    write_game("game", "net.on('tick', function() if net.tick() > 600 and not net.isServer() then"
                       "  error(('trip %d'):format(net.status().roundTripMs // 100), 0) end end)");
    process *sim = run(1, "baton sim game --seed 1 --impair '210 ms'");
    await_line(sim, OUT, "network ... has 210 ms delay");
    await_line(sim, OUT, "trip 4");
    await_line(sim, OUT, "baton sim game --players 4 --impair '210 ms' --seed 1");
    assert_lacks(said(sim, OUT), "reorders");
}

TEST(the_promises_of_a_session_hold) {
    run(0, "baton sim " GAMES "/ledger --seeds 3 --seconds 30");
    run(0, "baton sim " GAMES "/ledger --seeds 2 --seconds 30 --players 2");
}

TEST(interest_budgets_and_owner_writes_raise_no_alarm) {
    await_line(run(0, "baton sim " GAMES "/crowded --seeds 1 --seconds 10"), OUT,
               "3 views compared");
}

TEST(a_dedicated_server_has_no_player_and_is_never_replaced) {
    write_game("game",
               "net.on('tick', function() assert(net.isServer() == (net.me() == nil)) end)");
    process *sim = run(0, "baton sim game --server --players 2 --seeds 2 --seconds 30");
    await_line(sim, OUT, "2 players and a server. ... 0 takeovers, 4 views compared.");
}

TEST(a_game_may_disturb_its_own_session) {
    static const char *const ways[] = {"heirless", "small", "slow",   "quit",  "leave",
                                       "hasty",    "kick",  "settle", "travel"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        run(0, "baton sim " GAMES "/unruly --seeds 1 --seconds 30 -- %s", ways[i]);
    }
}

TEST(a_pass_with_nothing_to_compare_says_so) {
    write_game("game", "net.on('tick', function() if net.tick() > 200 then net.quit() end end)");
    await_line(run(0, "baton sim game --seeds 2"), OUT, "In 2 seeds no host had a member");
    await_line(run(0, "baton sim " COINS " --players 1 --seeds 1"), OUT, "In 1 seed no host");
}

TEST(a_wrong_call_has_status_2) {
    write_game("game", "");
    assert_contains(said(run(2, "baton sim game --seeds 2 --seed 1"), LOG), "only one");
    assert_contains(said(run(2, "baton sim game --player 2"), LOG), "--players");
    assert_contains(said(run(2, "baton sim game --impair 50"), LOG), "--impair: ");
    run(2, "baton sim");
    run(2, "baton sim game --players 0");
    run(2, "baton sim game --seeds 0");
    run(2, "baton sim game --seed -1");
    assert_contains(said(run(0, "baton sim --help"), OUT), "baton sim my-game");
    assert_contains(said(run(1, "baton sim absent"), LOG), "absent");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_corrected_sample_passes_with_every_view_compared),
        scratch_test(a_game_that_names_a_relay_is_simulated_without_it),
        scratch_test(a_seed_gives_the_same_bytes_in_every_process),
        scratch_test(a_long_seed_has_every_kind_of_fault),
        scratch_test(a_chosen_network_is_the_one_that_scripts_meet),
        scratch_test(the_promises_of_a_session_hold),
        scratch_test(interest_budgets_and_owner_writes_raise_no_alarm),
        scratch_test(a_dedicated_server_has_no_player_and_is_never_replaced),
        scratch_test(a_game_may_disturb_its_own_session),
        scratch_test(a_pass_with_nothing_to_compare_says_so),
        scratch_test(a_wrong_call_has_status_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
