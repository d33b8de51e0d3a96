/* Hosting, joining, leaving and being sent away, from a script and from its command. */
#include <string.h>

#include "party.h"

/* Prints each event, and gives the story `at(seconds, name, action)` for the machine so named. */
static const char narrator[] =
    "net.shared { money = { 'int', default = 5 } }\n"
    "for _, name in ipairs { 'created', 'joined', 'left', 'adrift', 'settled', 'yielded' } do\n"
    "  net.on(name, function() print(name) end)\n"
    "end\n"
    "for _, name in ipairs { 'refused', 'kicked', 'ended' } do\n"
    "  net.on(name, function(reason) print(name .. ': ' .. reason) end)\n"
    "end\n"
    "net.on('playerJoined', function(player) print('+' .. player.name) end)\n"
    "net.on('playerLeft', function(player) print('-' .. player.name) end)\n"
    "local me\n"
    "net.on('joined', function() me = net.me().name end)\n"
    "function state() print(net.role(), net.isServer(), net.joinState(), net.shared.money) end\n"
    "function at(seconds, name, action)\n"
    "  net.on('tick', function()\n"
    "    if seconds and os.clock() >= seconds and (me or '?') == name then\n"
    "      seconds = nil\n"
    "      action()\n"
    "    end\n"
    "  end)\n"
    "end\n"
    "require 'story'";

static script_party *party_telling(const char *story) {
    script_party *party = party_playing(narrator);
    write_file(party, "story.lua", story, strlen(story));
    return party;
}

TEST(a_lobby_opens_its_world_and_another_joins_it) {
    script_party *party = party_telling(
        "at(0.1, 'A', function() net.shared.money = 9 net.host { port = 7777 } state() end)\n"
        "at(0.5, 'B', function() net.shared.money = 1 old = net.me() net.join(net.args[1]) end)\n"
        "at(0.55, 'B', state)\n"
        "at(3, 'B', function() state() print(old.name, net.exists(old)) net.leave() end)\n"
        "at(7, 'B', function() state() print(old == net.me()) end)");
    member *host = start(party, BT_SCRIPT_START_OWN);
    member *guest = start(party, BT_SCRIPT_START_OWN);
    run_for_ms(party, 7500);
    assert_running(host);
    assert_running(guest);
    assert_string_equal(host->printed, "created\njoined\n+A\nhost\ttrue\tjoined\t9\n+B\n-B\n");
    assert_string_equal(guest->printed, "created\njoined\n+B\n"
                                        "client\tfalse\tconnecting\t5\n"
                                        "joined\n+A\n+B\nclient\tfalse\tjoined\t9\nB\tfalse\n"
                                        "left\noffline\ttrue\toffline\t1\ntrue\n");
    party_destroy(party);
}

TEST(a_refused_lobby_returns_to_its_own_world) {
    script_party *party =
        party_telling("net.configure { timeoutMs = 4000 }\n"
                      "at(0.1, 'A', function() net.shared.money = 1 net.join('x') end)\n"
                      "at(0.5, 'A', function() state() net.join(net.args[1]) end)\n"
                      "at(1, 'A', state)\n"
                      "at(12, 'A', function() state() print(select(2, net.joinState())) end)");
    member *alone = start(party, BT_SCRIPT_START_OWN);
    run_for_ms(party, 12500);
    assert_running(alone);
    assert_contains(alone->printed, "+A\nrefused: that is no address\noffline\ttrue\trefused\t1\n"
                                    "client\tfalse\tconnecting\t5\nrefused: ");
    assert_int_equal(occurrences(alone->printed, "offline\ttrue\trefused\t1\n"), 2);
    assert_int_equal(occurrences(alone->printed, "created"), 1);
    party_destroy(party);
}

TEST(the_top_level_chooses_unless_the_command_does) {
    script_party *party =
        party_telling("net.join(net.args[1]) at(0, '?', function() print('lobby') end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *own = start(party, BT_SCRIPT_START_OWN);
    run_for_ms(party, 2000);
    member *told = start(party, BT_SCRIPT_START_JOIN);
    member *alone = start(party, BT_SCRIPT_START_OFFLINE);
    run_for_ms(party, 2000);
    assert_string_equal(host->printed, "created\njoined\n+A\n+B\n+C\n");
    assert_string_equal(own->printed, "lobby\njoined\n+A\n+B\n+C\n");
    assert_string_equal(told->printed, "joined\n+A\n+B\n+C\n");
    assert_string_equal(alone->printed, "created\njoined\n+D\n");
    party_destroy(party);
}

TEST(a_port_that_is_taken_fails_the_script) {
    script_party *party = party_telling("net.host { port = 1 }");
    member *host = start(party, BT_SCRIPT_START_OWN);
    assert_state(host, BT_SCRIPT_FAILED);
    assert_string_equal(bt_script_reason(host->script), "port 1 is taken");
    party_destroy(party);
}

TEST(a_commands_join_ends_with_its_session) {
    script_party *party =
        party_telling("net.configure { maxPlayers = 2, heirs = 0 }\n"
                      "at(4, 'A', function() net.kick(net.players()[2], 'rude') end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *kicked = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 2000);
    member *refused = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 3000);
    member *bereft = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 2000);
    crash(host);
    run_for_ms(party, 25000);
    assert_state(kicked, BT_SCRIPT_KICKED);
    assert_contains(kicked->printed, "kicked: rude\n");
    assert_string_equal(bt_script_reason(kicked->script), "rude");
    assert_state(refused, BT_SCRIPT_REFUSED);
    assert_contains(refused->printed, bt_script_reason(refused->script));
    assert_state(bereft, BT_SCRIPT_ENDED);
    assert_contains(bereft->printed, "ended: ");
    party_destroy(party);
}

TEST(a_player_who_returns_is_the_same_player) {
    script_party *party =
        party_telling("net.playerData { score = 'int' }\n"
                      "at(2, 'A', function() b = net.players()[2] b.score = 4 end)\n"
                      "at(3, 'B', function() net.leave() net.join(net.args[1]) end)\n"
                      "at(9, 'A', function() print(b == net.players()[2]) end)\n"
                      "at(9, 'B', function() print(net.me().score) end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *guest = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 9500);
    assert_string_equal(host->printed, "created\njoined\n+A\n+B\n-B\n+B\ntrue\n");
    assert_string_equal(guest->printed, "joined\n+A\n+B\nleft\njoined\n+A\n+B\n4\n");
    party_destroy(party);
}

/* A ends at 3 s, in the middle of changing the world; B and C then say what they have. */
static void assert_survivors_have(const char *ending, bt_script_state state, const char *money) {
    script_party *party =
        party_telling("at(2, 'A', function() net.shared.money = 6 end)\n"
                      "at(3, 'A', function() net.shared.money = 7 require 'ending' end)\n"
                      "for _, name in ipairs { 'A', 'B', 'C' } do\n"
                      "  at(8, name, function() print('money ' .. net.shared.money) end)\n"
                      "end");
    write_file(party, "ending.lua", ending, strlen(ending));
    member *host = start(party, BT_SCRIPT_START_HOST);
    const member *survivors[] = {start(party, BT_SCRIPT_START_JOIN),
                                 start(party, BT_SCRIPT_START_JOIN)};
    run_for_ms(party, 3100);
    if (state == BT_SCRIPT_LEFT) bt_script_leave(host->script);
    run_for_ms(party, 5400);
    assert_state(host, state);
    assert_null(bt_script_session(host->script));
    assert_int_equal(occurrences(host->printed, "money"), 0);
    for (size_t i = 0; i < 2; i++) assert_contains(survivors[i]->printed, money);
    party_destroy(party);
}

TEST(a_host_that_leaves_hands_over_everything) {
    assert_survivors_have("net.quit()", BT_SCRIPT_QUIT, "-A\nmoney 7\n");
    assert_survivors_have("", BT_SCRIPT_LEFT, "-A\nmoney 7\n");
}

TEST(a_host_that_fails_hands_over_no_half_tick) {
    assert_survivors_have("error('boom')", BT_SCRIPT_FAILED, "-A\nmoney 6\n");
}

TEST(a_client_that_fails_says_goodbye) {
    script_party *party = party_telling("at(2, 'B', error)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *guest = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 5500);
    assert_state(guest, BT_SCRIPT_FAILED);
    assert_contains(host->printed, "-B\n");
    party_destroy(party);
}

TEST(a_server_has_no_player) {
    script_party *party = party_telling(
        "net.onRpc('hello', function(_, sender) print('from', sender and sender.name) end)\n"
        "at(2, '?', function()\n"
        "  print(net.me(), #net.players(), (pcall(net.join, 'x'))) net.rpc('hello')\n"
        "  net.rpc('hello', nil, { to = 'all' })\n"
        "end)\n"
        "at(3, '?', net.leave)");
    party->config.session.kind = BATON_MEMBER_SERVER;
    member *server = start(party, BT_SCRIPT_START_HOST);
    party->config.session.kind = BATON_MEMBER_PLAYER;
    member *guest = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 7000);
    assert_state(server, BT_SCRIPT_LEFT);
    assert_contains(server->printed, "created\n+B\nnil\t1\tfalse\nfrom\tnil\n");
    assert_contains(guest->printed, "from\tnil\n");
    party_destroy(party);
}

TEST(a_standby_runs_the_script_and_takes_over) {
    const uint8_t secret[BATON_KEY_BYTES] = {7};
    script_party *party =
        party_telling("at(1, '?', function() print('ticking') end) at(8, '?', state)");
    party->config.session =
        (baton_session_config){.kind = BATON_MEMBER_SERVER, .standby_secret = secret};
    member *server = start(party, BT_SCRIPT_START_HOST);
    member *standby = start(party, BT_SCRIPT_START_JOIN);
    party->config.session = (baton_session_config){0};
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 4000);
    crash(server);
    run_for_ms(party, 4500);
    assert_int_equal(occurrences(standby->printed, "ticking"), 1);
    assert_null(strstr(standby->printed, "joined\n"));
    assert_contains(standby->printed, "host\ttrue\tjoined\t5\n");
    party_destroy(party);
}

TEST(a_joiner_waits_at_its_gates) {
    script_party *party = party_telling("net.configure { gates = { 'map' } }\n"
                                        "net.on('arrived', function() print('arrived') end)\n"
                                        "at(3, '?', function() state() net.passGate('map') end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *guest = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 2900);
    assert_null(strstr(host->printed, "+B"));
    run_for_ms(party, 1500);
    assert_string_equal(guest->printed, "arrived\nclient\tfalse\tstarting\t5\njoined\n+A\n+B\n");
    party_destroy(party);
}

TEST(a_host_chooses_an_heir_hands_over_and_reclaims) {
    script_party *party =
        party_telling("net.configure { heirPolicy = 'chosen' }\n"
                      "local function show(ok, _, outcome) print(ok, outcome, net.role()) end\n"
                      "at(2, 'A', function() print(#net.status().heirs) "
                      "net.allowHeir(net.players()[2], true) end)\n"
                      "at(4, 'A', function() net.handOver(net.status().heirs[1], show) end)\n"
                      "at(3, 'A', function() net.allowHeir(net.me(), true) end)\n"
                      "at(8, 'A', function() net.reclaim(show) end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 12000);
    assert_running(host);
    assert_contains(host->printed, "+B\n0\ntrue\tconfirmed\tclient\ntrue\tconfirmed\thost\n");
    party_destroy(party);
}

static member *cut_off_host(script_party *party) {
    member *host = start(party, BT_SCRIPT_START_HOST);
    start(party, BT_SCRIPT_START_JOIN);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 3000);
    assert_ok(baton_sim_partition(party->sim, &host->machine, 1));
    run_for_ms(party, 7000);
    return host;
}

TEST(a_side_adrift_is_provisional_and_may_yield) {
    script_party *party =
        party_telling("at(8, 'A', function() net.commit(print) end) at(19, 'A', state)");
    member *host = cut_off_host(party);
    baton_sim_heal(party->sim);
    run_for_ms(party, 10000);
    assert_contains(host->printed, "adrift\n");
    assert_contains(host->printed, "true\tprovisional\n");
    assert_contains(host->printed, "yielded\n");
    assert_contains(host->printed, "client\tfalse\tjoined\t5\n");
    party_destroy(party);
}

TEST(sides_that_settled_apart_hear_of_each_other) {
    script_party *party =
        party_telling("at(8, 'A', net.settle)\n"
                      "net.on('otherLineage', function(other)\n"
                      "  print('other', math.type(other), other ~= net.status().lineage)\n"
                      "end)");
    member *host = cut_off_host(party);
    baton_sim_heal(party->sim);
    run_for_ms(party, 10000);
    assert_int_equal(occurrences(host->printed, "other\tinteger\ttrue\n"), 1);
    party_destroy(party);
}

TEST(a_request_that_is_open_when_the_session_ends_is_unknown) {
    script_party *party = party_telling(
        "net.configure { heirs = 0 } net.onRpc('buy', function() print('bought') end)\n"
        "at(3, 'B', function()\n"
        "  net.rpc('buy', 1, { reply = function(ok, why, outcome) print(ok, type(why), outcome) "
        "end })\n"
        "end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *guest = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 2950);
    assert_ok(baton_sim_cut(party->sim, host->machine, guest->machine));
    run_for_ms(party, 30000);
    assert_contains(host->printed, "bought\n");
    assert_contains(guest->printed, "false\tstring\tunknown\nended: ");
    party_destroy(party);
}

TEST(a_player_who_is_kicked_on_arrival_is_told_so) {
    script_party *party = party_telling(
        "net.on('playerJoined', function(player)\n"
        "  if net.isServer() and player.name == 'B' then net.kick(player, 'not you') end\n"
        "end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *guest = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 4000);
    assert_state(guest, BT_SCRIPT_KICKED);
    assert_string_equal(guest->printed, "kicked: not you\n");
    assert_contains(host->printed, "+B\n-B\n");
    party_destroy(party);
}

TEST(an_heir_knows_it_and_holds_for_a_leaving_host_which_does_not) {
    script_party *party =
        party_telling("local function heir() print('heir', net.status().isHeir) end\n"
                      "at(3, 'A', heir) at(3, 'B', heir) at(4, 'A', net.leave)\n"
                      "net.on('hold', function() print('hold') end)");
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *heir = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 8000);
    assert_contains(host->printed, "heir\tfalse\nleft\n");
    assert_contains(heir->printed, "heir\ttrue\nhold\n-A\n");
    party_destroy(party);
}

TEST(those_who_are_away_are_listed_for_a_late_joiner_and_a_successor) {
    script_party *party = party_telling("assert(#net.allPlayers() == 0)\n"
                                        "local function list()\n"
                                        "  for _, each in ipairs(net.allPlayers()) do\n"
                                        "    io.write(each.name, net.exists(each) and '+' or '-')\n"
                                        "  end\n"
                                        "  print(net.isServer())\n"
                                        "end\n"
                                        "at(2, 'B', net.quit) at(7, 'C', list)\n"
                                        "at(8, 'A', net.quit) at(12, 'C', list)");
    start(party, BT_SCRIPT_START_HOST);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 4000);
    member *late = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 9000);
    assert_contains(late->printed, "A+B-C+false\n");
    assert_contains(late->printed, "A-B-C+true\n");
    party_destroy(party);
}

TEST(a_side_adrift_may_settle) {
    script_party *party = party_telling("at(8, 'A', net.settle)");
    assert_contains(cut_off_host(party)->printed, "settled\n");
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lobby_opens_its_world_and_another_joins_it),
        cmocka_unit_test(a_refused_lobby_returns_to_its_own_world),
        cmocka_unit_test(the_top_level_chooses_unless_the_command_does),
        cmocka_unit_test(a_port_that_is_taken_fails_the_script),
        cmocka_unit_test(a_commands_join_ends_with_its_session),
        cmocka_unit_test(a_player_who_returns_is_the_same_player),
        cmocka_unit_test(a_host_that_leaves_hands_over_everything),
        cmocka_unit_test(a_host_that_fails_hands_over_no_half_tick),
        cmocka_unit_test(a_client_that_fails_says_goodbye),
        cmocka_unit_test(a_server_has_no_player),
        cmocka_unit_test(a_standby_runs_the_script_and_takes_over),
        cmocka_unit_test(a_joiner_waits_at_its_gates),
        cmocka_unit_test(a_host_chooses_an_heir_hands_over_and_reclaims),
        cmocka_unit_test(a_side_adrift_is_provisional_and_may_yield),
        cmocka_unit_test(sides_that_settled_apart_hear_of_each_other),
        cmocka_unit_test(a_request_that_is_open_when_the_session_ends_is_unknown),
        cmocka_unit_test(a_player_who_is_kicked_on_arrival_is_told_so),
        cmocka_unit_test(an_heir_knows_it_and_holds_for_a_leaving_host_which_does_not),
        cmocka_unit_test(those_who_are_away_are_listed_for_a_late_joiner_and_a_successor),
        cmocka_unit_test(a_side_adrift_may_settle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
