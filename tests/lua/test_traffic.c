/* What tools ask, from Lua: the traffic profile, the reasons of a view, members and sizes. */
#include "party.h"

TEST(a_script_finds_the_costly_field_and_the_withheld_entity) {
    script_party *party = party_playing(
        "net.configure { interest = 20 }\n"
        "net.type('Thing', { note = 'string', pos = { 'vec2', position = true },\n"
        "                    trap = { 'int', audience = 'host' } })\n"
        "net.on('created', function()\n"
        "  near = net.spawn('Thing', { pos = { 5, 0 } })\n"
        "  far = net.spawn('Thing', { pos = { 500, 0 } }) end)\n"
        "net.on('playerJoined', function(player)\n"
        "  if net.isServer() and player ~= net.me() then guest = player; since = 0\n"
        "    net.setViewpoints(player, { 0, 0 }); net.countTraffic(true) end end)\n"
        "local function report()\n"
        "  local traffic, sum, most = net.traffic(), 0, { sentBytes = 0 }\n"
        "  for _, row in ipairs(traffic.rows) do sum = sum + row.sentBytes\n"
        "    if row.stream == 'view' and row.sentBytes > most.sentBytes then most = row end end\n"
        "  print(traffic.on, sum == traffic.bytes, most.kind, most.name)\n"
        "  local why = net.explain(far, guest)\n"
        "  print(why.state, why.rule, why.distance, why.range, why.decider == far)\n"
        "  print(net.explain(near, guest, 'trap').sentence, net.explain(near, guest, "
        "'pos').state)\n"
        "  print(pcall(net.explain, near, guest, 'trip')); print(pcall(net.countTraffic, 1))\n"
        "end\n"
        "net.on('tick', function() if not guest then return end\n"
        "  since = since + 1; near.note = ('x'):rep(200) .. since\n"
        "  if since == 60 then report() end end)\n");
    start(party, BT_SCRIPT_START_HOST);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 3000);
    const char *printed = party->members[0].printed;
    assert_contains(printed, "true\ttrue\tfield\tThing.note\n"
                             "withheld\tdistance\t500.0\t20.0\ttrue\n"
                             "Withheld. Its field \"trap\" is for the host alone.\tcurrent\n");
    assert_contains(printed, "\"trip\"");
    assert_contains(printed, "net.countTraffic: the argument");
    party_destroy(party);
}

TEST(a_script_lists_the_members_and_measures_fields_before_and_after_a_takeover) {
    script_party *party = party_playing(
        "net.shared { bag = { 'list', of = 'int', capacity = 9 }, n = 'int',\n"
        "             plan = { 'string', maxBytes = 50, audience = 'host' } }\n"
        "print(#net.members(), net.fieldSize(net.shared, 'bag'))\n"
        "net.on('created', function() net.shared.bag = { 1, 2 }; net.shared.plan = 'dig' end)\n"
        "local function report()\n"
        "  for _, each in ipairs(net.members()) do\n"
        "    print(each.name, each.player.name, each.kind, each.isSelf, each.isHost, each.route,\n"
        "          each.link and each.link.roundTripMs > 90) end\n"
        "  local bag, plan = net.fieldSize(net.shared, 'bag'), net.fieldSize(net.shared, 'plan')\n"
        "  print(bag.length, bag.capacity, plan and plan.bytes .. '/' .. plan.maxBytes)\n"
        "end\n"
        "net.on('tick', function() if net.tick() == 200 then report() end end)\n"
        "net.on('settled', function() report(); print(pcall(net.fieldSize, net.shared, 'n')) end)\n"
        "net.on('adrift', net.settle)\n");
    start(party, BT_SCRIPT_START_HOST);
    const char *printed = start(party, BT_SCRIPT_START_JOIN)->printed;
    run_for_ms(party, 4000);
    assert_string_equal(printed, "0\tnil\n"
                                 "A\tA\tplayer\tfalse\ttrue\tdirect\ttrue\n"
                                 "B\tB\tplayer\ttrue\tfalse\tnil\tnil\n"
                                 "2\t9\tnil\n");
    crash(&party->members[0]);
    run_for_ms(party, 6000);
    assert_contains(printed, "nil\nB\tB\tplayer\ttrue\ttrue\tnil\tnil\n2\t9\t3/50\nfalse\t");
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_finds_the_costly_field_and_the_withheld_entity),
        cmocka_unit_test(
            a_script_lists_the_members_and_measures_fields_before_and_after_a_takeover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
