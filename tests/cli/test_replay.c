/* --record and `baton replay`; and the two samples of responsive play, by hand and by bots. */
#include "cli/process.h"
#include "cli/pty.h"

#define GAME                                                                                       \
    "net.configure { tickRate = 240 }\n"                                                           \
    "net.type('Ball', { x = 'int' }, { mode = 'rollback' })\n"                                     \
    "net.step('Ball', function(ball) ball.x = ball.x + math.random(9) + #net.args\n"               \
    "  + #(os.getenv('SLOPE') or '') end)\n"                                                       \
    "net.on('created', function() net.spawn('Ball'); net.startMatch() end)\n"                      \
    "net.on('tick', function() local match = net.match()\n"                                        \
    "  if match and match.tick % 100 == 99 then print(match.tick, net.each('Ball')().x) end\n"     \
    "  if not net.replay() and net.tick() == 320 and net.args[1] then net.quit() end end)\n"

TEST(a_recording_plays_seeks_and_verifies) {
    write_game("g", GAME);
    const char *live = said(run(0, "baton run g --record 'a b.replay' -- short"), OUT);
    assert_contains(live, "299\t");
    assert_string_equal(said(run(0, "baton replay 'a b.replay'"), OUT), live);
    assert_string_equal(said(run(0, "baton replay 'a b.replay' --seek 1"), OUT),
                        strstr(live, "299\t"));
    assert_contains(said(run(0, "baton replay 'a b.replay' --verify"), OUT),
                    "all 10 checksums agree");
    assert_contains(said(run(1, "export SLOPE=steep; baton replay 'a b.replay' --verify"), LOG),
                    "does not come out as it was recorded");
    assert_contains(said(run(1, "baton run g --record 'a b.replay'"), LOG), "File exists");

    write_game("h", "-- Another build.\r\n" GAME);
    assert_contains(said(run(1, "baton replay 'a b.replay' --game h"), LOG),
                    "recorded by the build");
    run(0, "baton replay 'a b.replay' --game h --any-build --verify");
    run(0, "sed -i 's/$/\\r/' g/main.lua; baton replay 'a b.replay' --verify");
    assert_contains(said(run(1, "mv g i; baton replay 'a b.replay'"), LOG), "--game");
}

TEST(table_order_random_numbers_and_sines_are_the_same_in_a_replay) {
    write_game("g", "net.configure { tickRate = 240 }\n"
                    "net.type('Ball', { x = 'int' }, { mode = 'rollback' })\n"
                    "net.step('Ball', function(ball)\n"
                    "  for key in pairs { a = 1, bb = 2, ccc = 3, dddd = 4, [2.5] = 5 } do\n"
                    "    local turn = math.sin(ball.x + #tostring(key)) * math.random(1000000)\n"
                    "    ball.x = (ball.x * 31 + math.floor(turn)) % 1000003 end end)\n"
                    "net.on('created', function() net.spawn('Ball'); net.startMatch() end)\n"
                    "net.on('tick', function() local match = net.match()\n"
                    "  if match and match.tick == 65 then print('at', net.each('Ball')().x) end\n"
                    "  if not net.replay() and net.tick() == 80 then net.quit() end end)\n");
    const char *live = said(run(0, "baton run g --record r"), OUT);
    assert_contains(live, "at\t");
    assert_string_equal(said(run(0, "baton replay r"), OUT), live);
}

TEST(what_a_crash_leaves_plays_as_far_as_it_goes) {
    write_game("g", GAME);
    process *game = start("baton run g --record r");
    await_line(game, OUT, "299\t");
    send_signal(game, SIGKILL);
    expect_exit(game, 128 + SIGKILL);
    process *check = run(0, "baton replay r --verify");
    assert_contains(said(check, LOG), "cut short");
    assert_contains(said(check, OUT), "checksums agree");
}

TEST(a_file_that_is_no_replay_is_named) {
    write_game("g", GAME);
    assert_contains(said(run(1, "baton replay g/main.lua"), LOG), "g/main.lua: ");
    assert_contains(said(run(1, "baton replay nothing"), LOG), "No such file");
    assert_contains(said(run(1, "baton replay g"), LOG), "Is a directory");
    assert_contains(said(run(1, ": > empty; baton replay empty"), LOG), "replay");
}

TEST(the_samples_pass_the_simulator) {
    run(0, "baton sim '%s/samples/duel' --players 3 --seeds 1", SOURCE_DIRECTORY);
    run(0, "baton sim '%s/samples/shooter' --players 3 --seeds 1", SOURCE_DIRECTORY);
}

TEST(the_simulator_fails_a_step_that_is_not_deterministic) {
    write_game("g", "net.type('Ball', { x = 'int' }, { mode = 'rollback' })\n"
                    "local n = 0; net.step('Ball', function(ball) n = n + 1; ball.x = n end)\n"
                    "net.on('created', function() net.spawn('Ball'); net.startMatch() end)\n");
    assert_contains(said(run(1, "baton sim g --seeds 1"), OUT), "Ball.x");
}

TEST(a_person_plays_the_samples_against_a_bot_and_the_duel_verifies) {
    static const char *const games[][2] = {{"shooter", "0 Ann"}, {"duel", "deepest rollback"}};
    for (size_t i = 0; i < 2; i++) {
        pty terminal;
        process *bot = start("baton run '%s/samples/%s' --host --name Bot --data bot" LOCAL,
                             SOURCE_DIRECTORY, games[i][0]);
        pty_open(&terminal);
        process *person =
            start("baton run '%s/samples/%s' --join %s --name Ann --record %zu %s",
                  SOURCE_DIRECTORY, games[i][0], address_of(bot), i, terminal.redirections);
        pty_await(&terminal, games[i][1]);
        pty_type(&terminal, "\x1b[C g");
        pty_await(&terminal, i ? "---" : "o");
        pty_type(&terminal, "q");
        expect_exit(person, 0);
        pty_close(&terminal);
        stop(bot);
        run(0, "baton replay %zu --verify", i);
    }
}

TEST(a_script_records_part_of_its_play_and_seeks_in_it) {
    write_game("g", "net.configure { tickRate = 240 }\n"
                    "net.shared { count = 'int' }\n"
                    "net.on('tick', function()\n"
                    "  if net.replay() then\n"
                    "    if not sought then sought = true\n"
                    "      print('from', net.shared.count); net.seekReplay(30)\n"
                    "    elseif sought == true then sought = 1\n"
                    "      print('sought', net.shared.count >= 39) end\n"
                    "    return end\n"
                    "  local count = net.shared.count + 1; net.shared.count = count\n"
                    "  if count == 5 then print(net.startRecording('absent/part')) end\n"
                    "  if count == 10 then print(net.startRecording('part')) end\n"
                    "  if count == 20 then print(net.startRecording('again')) end\n"
                    "  if count == 60 then net.stopRecording() end\n"
                    "  if count == 90 then net.quit() end end)\n"
                    "net.on('replayEnded', function()\n"
                    "  print('to', net.shared.count, net.replay().finished) end)\n");
    assert_string_equal(said(run(0, "baton run g"), OUT),
                        "false\tcannot record in absent/part: No such file or directory\n"
                        "true\n"
                        "false\tcannot record in again: this session is being recorded already.\n");
    assert_false(exists("again"));
    assert_string_equal(said(run(0, "baton replay part"), OUT),
                        "from\t10\nsought\ttrue\nto\t59\ttrue\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_recording_plays_seeks_and_verifies),
        scratch_test(table_order_random_numbers_and_sines_are_the_same_in_a_replay),
        scratch_test(what_a_crash_leaves_plays_as_far_as_it_goes),
        scratch_test(a_file_that_is_no_replay_is_named),
        scratch_test(the_samples_pass_the_simulator),
        scratch_test(the_simulator_fails_a_step_that_is_not_deterministic),
        scratch_test(a_person_plays_the_samples_against_a_bot_and_the_duel_verifies),
        scratch_test(a_script_records_part_of_its_play_and_seeks_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
