/* Games with bugs, and what `baton sim` says of them. */
#include "cli/process.h"

#define BUGGY "\"$SOURCE/samples/coins-with-bug\""

static const char *report_of(const process *child) {
    const char *report = strstr(said(child, OUT), "FAILED: seed ");
    assert_non_null(report);
    return report;
}

/* Runs the command that a report ends with, and expects the same report. */
static void assert_replays(const process *failed) {
    const char *command = strstr(report_of(failed), "    baton sim ");
    assert_non_null(command);
    assert_string_equal(report_of(run(1, "%s", command)), report_of(failed));
}

TEST(state_in_a_local_is_found_at_a_takeover) {
    process *sim = run(1, "baton sim " BUGGY " --seeds 3");
    await_line(sim, OUT, "FAILED: seed 1");
    await_line(sim, OUT, "On player ...main.lua:...coin 1 came after coin");
    await_line(sim, OUT, "player 1 ...hosts a new world");
    await_line(sim, OUT, "takes over as host");
    await_line(sim, OUT, "raises an error");
    await_line(sim, OUT, "baton sim ...coins-with-bug... --players 4 --seed 1");
    assert_replays(sim);
}

TEST(every_seed_has_a_takeover_however_short) {
    write_game("game", "net.on('hostChanged', function() error('a new host') end)");
    for (int seed = 0; seed < 12; seed++) {
        process *sim =
            run(1, "baton sim game --seconds 1 --players %d --seed %d", 2 + seed % 4, seed);
        assert_contains(report_of(sim), "main.lua:1: a new host");
    }
}

TEST(the_replay_command_keeps_every_option_and_awkward_word) {
    write_game("it's a café",
               "assert(#net.args == 4 and net.args[1] == '' and net.args[2] == '$x y')\n"
               "assert(net.args[3] == \"'\" and net.args[4] == '--seed')\n"
               "net.on('hold', function() error('held') end)");
    process *sim = run(1, "baton sim \"it's a café\" --server --players 2 --seconds 45 "
                          "-- '' '$x y' \\' --seed");
    assert_contains(report_of(sim), "main.lua:3: held");
    assert_contains(report_of(sim), " --players 2 --server --seconds 45 --seed ");
    assert_replays(sim);
}

TEST(an_error_in_a_request_fails_the_seed) {
    write_game("game", "net.onRpc('buy', function() assert(false, 'no stock') end)\n"
                       "net.on('joined', function()\n"
                       "  if not net.isServer() then net.rpc('buy') end\n"
                       "end)");
    await_line(run(1, "baton sim game"), OUT, "On player 1: ...main.lua:1: no stock");
}

TEST(a_script_that_does_not_load_fails_the_first_seed) {
    write_game("game", "\nlocal = 1");
    assert_contains(report_of(run(1, "baton sim game")), "main.lua:2:");
}

TEST(a_late_joiner_who_missed_a_message_is_found) {
    write_game("game", "local told\n"
                       "net.onRpc('rules', function() told = true end)\n"
                       "net.on('tick', function()\n"
                       "  if net.isServer() and net.tick() == 200 then\n"
                       "    net.rpc('rules', {}, { to = 'all' })\n"
                       "  end\n"
                       "  assert(told or net.tick() < 400, 'never told')\n"
                       "end)");
    assert_contains(report_of(run(1, "baton sim game --server")), "never told");
}

TEST(a_player_who_rejoins_has_the_same_seat) {
    write_game("game", "net.playerData { visits = 'int' }\n"
                       "net.on('playerJoined', function(player)\n"
                       "  if not net.isServer() then return end\n"
                       "  player.visits = player.visits + 1\n"
                       "  assert(player.visits == 1, 'back again')\n"
                       "end)");
    process *sim = run(1, "baton sim game");
    await_line(sim, OUT, "back again");
    await_line(sim, OUT, "starts again");
}

TEST(views_that_never_catch_up_fail_the_seed) {
    write_game("game",
               "net.configure { tickRate = 10, sendRate = 5, interestBudget = 1, heirs = 0 }\n"
               "net.type('Rock', { weight = 'int' })\n"
               "net.on('tick', function()\n"
               "  if not net.isServer() or #net.players() < 2 then return end\n"
               "  for _ = 1, 100 do net.spawn('Rock', { weight = math.random(1 << 40) }) end\n"
               "end)");
    process *sim = run(1, "baton sim game --players 2 --seconds 1");
    await_line(sim, OUT, "The views did not come to agree: that of player 2 still differs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(state_in_a_local_is_found_at_a_takeover),
        scratch_test(every_seed_has_a_takeover_however_short),
        scratch_test(the_replay_command_keeps_every_option_and_awkward_word),
        scratch_test(an_error_in_a_request_fails_the_seed),
        scratch_test(a_script_that_does_not_load_fails_the_first_seed),
        scratch_test(a_late_joiner_who_missed_a_message_is_found),
        scratch_test(a_player_who_rejoins_has_the_same_seat),
        scratch_test(views_that_never_catch_up_fail_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
