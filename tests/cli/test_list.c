/* `baton list` and net.browse at a relay, on loopback. The LAN is in real/test_lan.c. */
#include "cli/process.h"

static const char game[] =
    "local relay, role = net.args[1], net.args[2]\n"
    "net.on('created', function()\n"
    "  if role == 'host' then net.announce { name = 'By script', relay = true } end\n"
    "  if role == 'seek' then net.browse { relay = relay } end\n"
    "end)\n"
    "net.on('tick', function()\n"
    "  local found = net.sessions()[1]\n"
    "  if not found then return end\n"
    "  print(net.browseState(), found.name, found.compatible, found.lan)\n"
    "  net.stopBrowsing()\n"
    "  net.join(found.address)\n"
    "end)\n"
    "net.on('joined', function() print('in as ' .. net.role()) end)\n";

static const char *start_relay(void) {
    write_game("game", game);
    return address_of(start("baton relay --key relay.key" LOCAL));
}

TEST(a_listed_server_is_printed_with_its_invite) {
    const char *relay = start_relay();
    assert_contains(said(run(0, "baton list --relay %s", relay), LOG), "no session was found");
    process *server =
        start("baton serve game --relay %s --listed --title Ours --data s" LOCAL, relay);
    await_line(server, LOG, "the lobby code is");
    const char *table = said(run(0, "baton list game --relay %s", relay), OUT);
    assert_contains(table, relay);
    assert_contains(table, " 0/64 ");
    assert_contains(table, "compatible  no        Ours\n");
}

TEST(a_script_lists_itself_and_another_joins_it) {
    const char *relay = start_relay();
    process *ann = start("baton run game --host --relay %s --data ann" LOCAL " -- - host", relay);
    await_line(ann, LOG, "the lobby code is");
    process *bob = start("baton run game --data bob" LOCAL " -- %s seek", relay);
    await_line(bob, OUT, "ready\tBy script\ttrue\tfalse");
    await_line(bob, OUT, "in as client");
}

TEST(flags_that_could_do_nothing_are_refused) {
    write_game("game", game);
    assert_contains(said(run(2, "baton run game --listed" LOCAL), LOG), "for a host");
    assert_contains(said(run(2, "baton serve game --title x" LOCAL), LOG), "--title needs");
    assert_contains(said(run(2, "baton serve game --lan --relay-only" LOCAL), LOG), "--relay-only");
    assert_contains(said(run(1, "baton serve game --listed --data s" LOCAL), LOG), "needs a relay");
    assert_contains(said(run(2, "baton list --relay 127.0.0.1:0"), LOG), "--relay");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_listed_server_is_printed_with_its_invite),
        scratch_test(a_script_lists_itself_and_another_joins_it),
        scratch_test(flags_that_could_do_nothing_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
