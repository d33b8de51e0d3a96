/* A dedicated server. */
#include "cli/process.h"

TEST(it_has_no_player_and_its_flags_beat_the_script) {
    write_game("game", "net.configure { tickRate = 10, scene = 'lobby' }\n"
                       "net.on('tick', function(dt)\n"
                       "  print(net.me(), #net.players(), net.role(), net.scene(), 1 / dt)\n"
                       "  net.quit() end)");
    assert_string_equal(said(run(0, "baton serve game" LOCAL), OUT), "nil\t0\thost\tlobby\t10.0\n");
    assert_string_equal(said(run(0, "baton serve game --tick 20 --scene cave" LOCAL), OUT),
                        "nil\t0\thost\tcave\t20.0\n");
}

TEST(it_logs_joins_leaves_refusals_and_kicks) {
    write_game("game", "net.configure { maxPlayers = 1 }\n"
                       "net.onRpc('hello', function(_, p) net.kick(p, 'no Eves') end)\n"
                       "net.on('joined', function()\n"
                       "  if net.me().name == 'Eve' then net.rpc('hello') end end)");
    process *server = start("baton serve game" LOCAL);
    process *ann = start("baton run game --join %s --name Ann" LOCAL, address_of(server));
    await_line(server, LOG, "\"Ann\" joined");
    assert_lacks(said(ann, LOG), "temporary identity");
    run(1, "baton run game --join %s --name Bob --data Bob" LOCAL, address_of(server));
    await_line(server, LOG, "\"Bob\" was refused");
    stop(ann);
    await_line(server, LOG, "\"Ann\" left");
    process *eve =
        run(0, "baton run game --join %s --name Eve --data Eve" LOCAL, address_of(server));
    await_line(eve, LOG, "kicked: no Eves");
    await_line(server, LOG, "\"Eve\" was kicked: no Eves");
    stop(server);
    assert_string_equal(said(server, OUT), "");
}

TEST(an_error_in_a_handler_is_logged_and_it_goes_on) {
    write_game("game", "local ticks = 0\n"
                       "net.on('tick', function() ticks = ticks + 1\n"
                       "  if ticks == 1 then error('ouch') else print('alive') end end)");
    process *server = start("baton serve game" LOCAL);
    await_line(server, LOG, "main.lua:3: ouch");
    await_line(server, OUT, "alive");
    stop(server);

    write_game("broken", "error('at the top')");
    assert_contains(said(run(1, "baton serve broken" LOCAL), LOG), "main.lua:1: at the top");
}

TEST(a_player_cannot_write_in_its_log) {
    write_game("game", "net.onRpc('say', function(text) error(text) end)\n"
                       "net.on('joined', function()\n"
                       "  net.rpc('say', 'hi\\n00:00:00.000 session: forged\\27[A',\n"
                       "    { reply = function() net.quit() end }) end)");
    process *server = start("baton serve game" LOCAL);
    run(0, "baton run game --join %s" LOCAL, address_of(server));
    stop(server);
    assert_contains(said(server, LOG), "forged");
    assert_lacks(said(server, LOG), "\n00:00:00.000");
    assert_lacks(said(server, LOG), "\033");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_has_no_player_and_its_flags_beat_the_script),
        scratch_test(it_logs_joins_leaves_refusals_and_kicks),
        scratch_test(an_error_in_a_handler_is_logged_and_it_goes_on),
        scratch_test(a_player_cannot_write_in_its_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
