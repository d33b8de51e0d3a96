/* Ghosts, and what they say of a secret. */
#include "cli/process.h"

static process *haunt(const char *words, int players) {
    process *host = start("baton %s" LOCAL " -- %d", words, players);
    await_line(host, OUT, "dealt");
    stop(host);
    return host;
}

TEST(each_ghost_reports_what_it_was_sent) {
    process *host = haunt("run games/cards --host --ghosts 2", 3);
    await_line(host, OUT, "ghosts: 2 of 2 connected");
    await_line(host, OUT, "ghost 1: sent 5 entities (3 Card, 1 Tree, 1 Treasure)");
    await_line(host, OUT, "ghost 2: sent 5 entities (3 Card, 1 Tree, 1 Treasure)");
    await_line(host, LOG, "\"ghost 2\" left");
}

TEST(a_secret_stays_secret) {
    process *server = haunt("serve games/cards --ghosts 2 --interest 50", 2);
    await_line(server, OUT, "ghost 1: sent 3 entities (2 Card, 1 Tree)...in view: 1 Card.face");
    assert_lacks(said(server, OUT), "Treasure");
    assert_lacks(said(server, OUT), "trap");
}

TEST(a_budget_holds_back_what_a_ghost_is_sent) {
    write_game("game", "net.type('Rock', { x = 'float' })\n"
                       "local ticks = 0\n"
                       "net.on('tick', function()\n"
                       "  if #net.players() == 0 then return end\n"
                       "  ticks = ticks + 1\n"
                       "  for _ = 1, ticks == 1 and 1000 or 0 do\n"
                       "    net.spawn('Rock', { x = math.random() }) end\n"
                       "  if ticks == 60 then print('dealt') end end)");
    await_line(haunt("serve game --ghosts 1", 1), OUT, "sent 1000 entities");
    process *thrifty = haunt("serve game --ghosts 1 --budget 200", 1);
    assert_lacks(await_line(thrifty, OUT, "ghost 1: sent"), "1000 entities");
}

TEST(ghosts_past_the_most_players_are_refused) {
    process *host = haunt("run games/cards --host --ghosts 5", 4);
    await_line(host, LOG, "maxPlayers is 4, which leaves room for 3 of the 5 ghosts");
    await_line(host, OUT, "ghosts: 3 of 5 connected");
    await_line(host, OUT, "never got in: ...full");
}

TEST(ghosts_are_never_heirs_and_outstay_no_script) {
    write_game("game", "local ticks = 0\n"
                       "net.on('tick', function()\n"
                       "  assert(net.status().heirCount == 0)\n"
                       "  if #net.players() == 3 then ticks = ticks + 1 end\n"
                       "  if ticks == 30 then net.quit(3) end end)");
    await_line(run(3, "baton run game --host --ghosts 2" LOCAL), OUT, "ghosts: 2 of 2 connected");
}

TEST(the_limit_on_open_files_is_raised_or_named) {
    run(0, "ulimit -S -n 20; baton serve games/ledger --ghosts 30 --seconds 0" LOCAL);
    process *server = run(1, "ulimit -n 40; baton serve games/ledger --ghosts 60" LOCAL);
    await_line(server, LOG, "open files, and the limit is 40");
}

TEST(ghosts_offer_the_password_of_the_command_or_of_the_script) {
    await_line(haunt("serve games/cards --ghosts 1 --password x", 1), OUT, "1 of 1 connected");
    write_game("game", "net.on('created', function() net.setPassword('sesame') end)\n"
                       "net.on('tick', function()\n"
                       "  ticks = (ticks or 0) + #net.players()\n"
                       "  if ticks == 30 then print('dealt') end end)");
    await_line(haunt("serve game --ghosts 1", 1), OUT, "1 of 1 connected");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_ghost_reports_what_it_was_sent),
        scratch_test(a_secret_stays_secret),
        scratch_test(a_budget_holds_back_what_a_ghost_is_sent),
        scratch_test(ghosts_past_the_most_players_are_refused),
        scratch_test(ghosts_are_never_heirs_and_outstay_no_script),
        scratch_test(the_limit_on_open_files_is_raised_or_named),
        scratch_test(ghosts_offer_the_password_of_the_command_or_of_the_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
