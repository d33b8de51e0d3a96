/* Viewpoints, line of sight and the report, from Lua. */
#include "party.h"

#include <stdio.h>

static const char scene[] =
    "net.configure { interest = 20 }\n"
    "net.type('Thing', { name = 'string', pos = { 'vec2', position = true } })\n"
    "things = {}\n"
    "net.on('created', function()\n"
    "  for name, x in pairs { near = 5, walled = -5, far = 500 } do\n"
    "    things[name] = net.spawn('Thing', { name = name, pos = { x, 0 } }) end end)\n"
    "net.on('spawned', function(thing) if not net.isServer() then print('+' .. thing.name) end "
    "end)\n"
    "net.on('despawned', function(thing) if not net.isServer() then print('-' .. thing.name) end "
    "end)\n"
    "net.on('playerJoined', function(player)\n"
    "  if net.isServer() and player ~= net.me() then guest = player; since = 0\n"
    "    net.setViewpoints(player, { 0, 0 }) end end)\n"
    "net.on('tick', function()\n"
    "  if guest then since = since + 1; if acts[since] then acts[since]() end end end)\n";

static script_party *play(const char *acts) {
    char source[4096];
    (void)snprintf(source, sizeof source, "%s%s", scene, acts);
    script_party *party = party_playing(source);
    party->config.policy = BT_SCRIPT_ERRORS_LOGGED;
    start(party, BT_SCRIPT_START_HOST);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 5000);
    return party;
}

TEST(a_player_sees_from_where_the_script_says_and_not_through_its_walls) {
    script_party *party =
        play("net.setLineOfSight(function(from, to, thing, player)\n"
             "  assert(player == guest and thing.pos.x == to.x)\n"
             "  return to.x >= from.x end)\n"
             "acts = { [30] = function()\n"
             "  local view = net.viewOf(guest)\n"
             "  print(view.relevant, view.withheld.sight, view.withheld.distance, view.waiting,\n"
             "        net.explain(things.walled, guest).rule, net.viewOf(net.me()))\n"
             "  net.setLineOfSight(nil) end,\n"
             "  [60] = function() net.setViewpoints(guest, things.far, things.near.pos) end }\n");
    assert_string_equal(party->members[0].logged, "");
    assert_string_equal(party->members[0].printed, "1\t1\t1\t0\tsight\tnil\n");
    assert_string_equal(party->members[1].printed, "+near\n+walled\n+far\n");
    party_destroy(party);
}

TEST(a_sight_function_that_writes_is_refused_and_shows_nothing) {
    script_party *party =
        play("net.setLineOfSight(function(_, _, thing)\n"
             "  net.despawn(thing); return true end)\n"
             "acts = { [9] = function()\n"
             "  print(select(2, pcall(net.setViewpoints, guest, 'here'))) end }\n");
    assert_running(&party->members[0]);
    assert_true(occurrences(party->members[0].logged, "from the line-of-sight hook") > 0);
    assert_int_equal(occurrences(party->members[0].printed, "must be an entity or a place"), 1);
    assert_string_equal(party->members[1].printed, "");
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_sees_from_where_the_script_says_and_not_through_its_walls),
        cmocka_unit_test(a_sight_function_that_writes_is_refused_and_shows_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
