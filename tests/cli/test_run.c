/* One process of `baton run`: its streams, its statuses and its options. */
#include "cli/process.h"

TEST(print_goes_to_standard_output_and_words_to_the_script) {
    write_game("jeu d'été", "\xEF\xBB\xBFprint(table.concat(net.args, '|'))\r\n"
                            "net.on('tick', function() print(net.role(), net.me().name)\r\n"
                            "net.quit() end)\r\n");
    process *child = run(0, "baton run \"jeu d'été\" --name=Zoë -- a 'b c' --help");
    assert_string_equal(said(child, OUT), "a|b c|--help\noffline\tZoë\n");
}

TEST(the_script_chooses_its_status) {
    write_game("game", "net.on('tick', function() net.quit(7) end)");
    run(7, "baton run game");
    run(7, "baton run game --host" LOCAL);
}

TEST(an_error_ends_it_with_the_file_the_line_and_a_traceback) {
    write_game("syntax", "\nlocal = 1");
    assert_contains(said(run(1, "baton run syntax"), LOG), "main.lua:2:");
    write_game("late", "net.on('tick', function()\n\nerror('ouch') end)");
    process *child = run(1, "baton run late --host" LOCAL);
    assert_contains(said(child, LOG), "main.lua:3: ouch");
    assert_contains(said(child, LOG), "traceback");
    assert_string_equal(said(child, OUT), "");
}

TEST(processes_draw_the_same_numbers_until_they_ask_for_a_seed) {
    write_game("game",
               "if net.args[1] then math.randomseed() end print(math.random(0)) net.quit()");
    assert_string_equal(said(run(0, "baton run game"), OUT), said(run(0, "baton run game"), OUT));
    assert_string_not_equal(said(run(0, "baton run game -- afresh"), OUT),
                            said(run(0, "baton run game -- afresh"), OUT));
}

TEST(a_handler_that_never_returns_is_stopped) {
    write_game("game", "net.configure { maxInstructions = 1000000 }\n"
                       "net.on('tick', function() while true do end end)");
    assert_contains(said(run(1, "baton run game"), LOG), "main.lua:2:");
}

TEST(seconds_and_either_signal_end_it_cleanly) {
    run(0, "baton run games/ledger --seconds 0.1");
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < 2; i++) {
        process *child = start("baton run games/ledger");
        await_line(child, OUT, "offline");
        send_signal(child, signals[i]);
        expect_exit(child, 0);
    }
}

TEST(a_second_signal_ends_a_process_that_is_stuck) {
    write_game("game", "print('stuck') io.open('pipe')");
    run(0, "mkfifo pipe");
    process *child = start("baton run game");
    await_line(child, OUT, "stuck");
    for (int i = 0; i < 5000 && !has_ended(child); i++) send_signal(child, SIGTERM);
    expect_exit(child, 128 + SIGTERM);
}

TEST(a_closed_pipe_does_not_end_it) {
    write_game("game", "net.on('tick', function() print(('x'):rep(100000))\n"
                       "if net.tick() > 10 then net.quit(5) end end)");
    process *child = run(0, "{ (baton run game); echo \"status $?\" >&2; } | true");
    assert_contains(said(child, LOG), "status 5");
    run(5, "baton run game --data data >&- 2>&-");
    assert_string_equal(read_file("data/player.lock"), "");
}

TEST(text_cannot_move_the_cursor_or_forge_a_line_of_the_log) {
    write_game("game", "print('é\\t\\27[2J\\r\\0\\xff\\u{9b}\\u{202e}\\xc0\\x80\\xe2\\x82')\n"
                       "error('a\\n00:00:00.000 session: forged\\27[A')");
    process *child = run(1, "baton run game");
    assert_string_equal(said(child, OUT), "é\t\\x1b[2J\\x0d\\x00\\xff\\xc2\\x9b\\xe2\\x80\\xae"
                                          "\\xc0\\x80\\xe2\\x82\n");
    assert_contains(said(child, LOG), "forged");
    assert_lacks(said(child, LOG), "\n00:00");
    assert_lacks(said(child, LOG), "\033");
}

TEST(an_impairment_is_announced_and_applied) {
    write_game("game",
               "net.configure { holdMs = 100, takeoverMs = 200, adriftMs = 300, timeoutMs = 500 }");
    process *host = start("export BATON_IMPAIR=100%%; baton run game --host" LOCAL);
    await_line(host, LOG, "impairing...100% loss");
    process *guest = run(1, "export BATON_IMPAIR=50%%; baton run game --join %s --impair 5ms" LOCAL,
                         address_of(host));
    await_line(guest, LOG, "impairing...5 ms delay");
    await_line(guest, LOG, "the join was refused");
}

TEST(a_port_in_use_is_a_failure_that_names_it) {
    process *host = start("baton run games/ledger --host --data one" LOCAL);
    const char *port = strchr(address_of(host), ':') + 1;
    process *second = run(1, "baton run games/ledger --host --bind 127.0.0.1 --port %s", port);
    assert_contains(said(second, LOG), port);
    assert_contains(said(second, LOG), "in use");
}

TEST(a_script_hosts_and_joins_by_itself_and_loopback_binds_loopback) {
    write_game("game", "if net.args[1] then net.join(net.args[1]) else net.host { port = 0 } end\n"
                       "net.on('playerJoined', function(p) print(net.role(), p.name) end)");
    process *host = start("baton run game --bind 127.0.0.1 --data one");
    process *guest = start("baton run game --name Bob --data two -- %s", address_of(host));
    await_line(host, OUT, "host\tBob");
    await_line(guest, OUT, "client\tBob");
    assert_true(strstr(address_of(guest), "127.0.0.1:") || strstr(address_of(guest), "[::1]:"));
}

TEST(dofile_and_loadfile_run_text_and_refuse_a_binary_chunk) {
    put_file("text.lua", "w", "return 1, two");
    put_file("binary.lua", "w", "\033Lua");
    write_game("game", "two = 2; print(dofile('text.lua'))\n"
                       "print(loadfile('text.lua', 'b', { two = 'own' })())\n"
                       "print(select(2, pcall(dofile, 'binary.lua')))\n"
                       "print(select(2, loadfile('binary.lua', 'b')))\n"
                       "net.on('tick', function() net.quit() end)");
    assert_string_equal(said(run(0, "baton run game"), OUT),
                        "1\t2\n1\town\n"
                        "attempt to load a binary chunk (mode is 't')\n"
                        "attempt to load a binary chunk (mode is 't')\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(print_goes_to_standard_output_and_words_to_the_script),
        scratch_test(the_script_chooses_its_status),
        scratch_test(an_error_ends_it_with_the_file_the_line_and_a_traceback),
        scratch_test(processes_draw_the_same_numbers_until_they_ask_for_a_seed),
        scratch_test(a_handler_that_never_returns_is_stopped),
        scratch_test(seconds_and_either_signal_end_it_cleanly),
        scratch_test(a_second_signal_ends_a_process_that_is_stuck),
        scratch_test(a_closed_pipe_does_not_end_it),
        scratch_test(text_cannot_move_the_cursor_or_forge_a_line_of_the_log),
        scratch_test(an_impairment_is_announced_and_applied),
        scratch_test(a_port_in_use_is_a_failure_that_names_it),
        scratch_test(a_script_hosts_and_joins_by_itself_and_loopback_binds_loopback),
        scratch_test(dofile_and_loadfile_run_text_and_refuse_a_binary_chunk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
