/* Assemblies and blueprints, from Lua. */
#include "party.h"

#include <stdio.h>

static const char yard[] =
    "net.type('Piece', { paint = 'int' })\n"
    "net.parts('Piece', { barrel = {}, plank = { mass = 3, inertia = { 1, 1, 2 }, sockets = {\n"
    "  { position = { 0.5, 0, 0 } }, { position = { -0.5, 0, 0 }, rotation = { 0, 0, 1, 0 } } } } "
    "})\n"
    "net.on('created', function() for _, kind in ipairs { 'plank', 'plank', 'barrel' } do\n"
    "  net.spawnPart(kind, { 4, net.count('Piece'), 0 }) end end)\n"
    "ticks, acts = 0, {}\n"
    "net.on('tick', function() ticks = ticks + 1\n"
    "  local all = {} for each in net.each('Piece') do all[#all + 1] = each end\n"
    "  if acts[ticks] then acts[ticks](table.unpack(all)) end end)\n";

static script_party *play(size_t members, const char *rest) {
    char source[4096];
    (void)snprintf(source, sizeof source, "%s%s", yard, rest);
    script_party *party = party_playing(source);
    party->config.policy = BT_SCRIPT_ERRORS_STRICT;
    start(party, BT_SCRIPT_START_HOST);
    while (party->member_count < members) start(party, BT_SCRIPT_START_JOIN);
    return party;
}

TEST(a_member_builds_by_the_hosts_rules_and_a_successor_goes_on) {
    script_party *party = play(
        3,
        "built, hinges = {}, 0\n"
        "net.on('island', function(root) built[root] = #net.island(root).parts end)\n"
        "net.on('islandGone', function(root) assert(built[root]); built[root] = nil end)\n"
        "net.on('hinge', function(a, b) hinges = hinges + net.joint(a, b).a.pivot.y end)\n"
        "net.onEdit(function(edit, player)\n"
        "  edit[2].paint = edit[2].paint + 1\n"
        "  return edit[1] ~= 'weld' or edit.sockets ~= nil, player.name .. ' needs a socket' end)\n"
        "local function ask(edits) if net.me().name == 'C' then\n"
        "  net.requestEdits(edits, { reply = function(ok, why) print(ok, why) end }) end end\n"
        "acts[60] = function(a, b, c) ask { 'weld', a, c }\n"
        "  ask { { 'weld', a, b, sockets = { 1, 2 } }, { 'hinge', a, c, pivot = { 0, 1, 0 } } } "
        "end\n"
        "acts[200] = function(a, b) ask { 'detach', b } end\n"
        "acts[400] = function(a, b, c)\n"
        "  print(built[a], built[b], built[c], hinges, a.paint, net.motion(b).position.x) end\n");
    run_for_ms(party, 3300);
    crash(&party->members[0]);
    run_for_ms(party, 7000);
    assert_running(&party->members[2]);
    assert_string_equal(party->members[1].printed, "1\t1\t1\t2.0\t2\t5.0\n");
    assert_string_equal(party->members[2].printed,
                        "false\tC needs a socket\ntrue\tnil\ntrue\tnil\n1\t1\t1\t2.0\t2\t5.0\n");
    party_destroy(party);
}

TEST(the_host_moves_breaks_captures_and_rebuilds) {
    script_party *party =
        play(1, "acts[1] = function(a, b, c)\n"
                "  net.editParts { { 'weld', a, b }, { 'weld', b, c, position = { 0, 2, 0 } } }\n"
                "  local island = net.island(c)\n"
                "  print(island.root == a, island.mass, net.part(c).position.y, #net.joinedTo(b))\n"
                "  local plan, position, rotation = net.captureBlueprint(b)\n"
                "  local needs = net.blueprintNeeds(plan, { plank = 1, barrel = 1 })\n"
                "  local copy = net.buildBlueprint(plan, position, rotation)\n"
                "  print(needs.plank, needs.barrel, net.captureBlueprint(copy) == plan)\n"
                "  net.setMotions { part = a, spin = { 0, 0, 1 } }\n"
                "  net.editParts { 'cut', b, c }\n"
                "  net.editParts { 'carry', b, net.me() }\n"
                "  print(net.motion(c).velocity.x, net.part(a).root == b, net.joint(b, c))\n"
                "  print(net.part(b).carrier == net.me(), net.part(a).carrier)\n"
                "end\n");
    run_for_ms(party, 200);
    assert_running(party->members);
    assert_string_equal(party->members->printed,
                        "true\t7.0\t3.0\t2\n1\tnil\ttrue\n-3.0\ttrue\tnil\ntrue\tnil\n");
    party_destroy(party);
}

TEST(a_blueprint_of_over_16_kib_is_captured_whole) {
    script_party *party = play(1, "acts[1] = function(a)\n"
                                  "  local edits = {}\n"
                                  "  for i = 1, 1200 do\n"
                                  "    local place = { i / 7, i * i / 1001, i / 3 }\n"
                                  "    edits[i] = { 'weld', a, net.spawnPart('barrel', place) }\n"
                                  "    a = edits[i][3]\n"
                                  "  end\n"
                                  "  net.editParts(edits)\n"
                                  "  local plan = net.captureBlueprint(a)\n"
                                  "  print(#plan > 16 * 1024, net.blueprintNeeds(plan).barrel)\n"
                                  "end\n");
    run_for_ms(party, 100);
    assert_running(party->members);
    assert_string_equal(party->members->printed, "true\t1200\n");
    party_destroy(party);
}

TEST(a_mistake_is_named_with_its_line) {
    static const char *const cases[][2] = {
        {"net.editParts { 'weldd', a, b }", "main.lua:10: net.editParts: unknown edit \"weldd\""},
        {"net.editParts { 'weld', a, b, socket = 1 }", "\"sockets\""},
        {"net.editParts { 'weld', a }", "a part must be"},
        {"net.editParts { 'weld', a, a }", "joined to itself"},
        {"net.editParts { 7 }", "as in { \"weld\", a, b }"},
        {"net.editParts { kind = 'weld', a = a, b = b }", "or a list of such"},
        {"net.editParts { 'detach', a, b }", "takes one part"},
        {"net.editParts { 'cut', a, b, sockets = { 1, 2 } }", "only a weld or a hinge"},
        {"net.setMotions { position = { 1, 2, 3 } }", "must be given { part = root"},
        {"net.requestEdits { 'remove', a }", "can be asked for"},
        {"net.setMotions { part = a, spin = { 0 / 0, 0, 0 } }", "spin"},
        {"net.spawnPart('mast')", "\"mast\""},
        {"net.buildBlueprint('raft')", "not a blueprint"},
        {"net.blueprintNeeds(net.captureBlueprint(a), { plank = -1 })", "a count"},
        {"net.parts('Piece')", "top level"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char act[256];
        (void)snprintf(act, sizeof act, "acts[1] = function(a, b) %s end", cases[i][0]);
        script_party *party = play(1, act);
        run_for_ms(party, 100);
        assert_state(party->members, BT_SCRIPT_FAILED);
        assert_contains(bt_script_reason(party->members->script), cases[i][1]);
        party_destroy(party);
    }
}

TEST(a_rule_that_raises_refuses_the_edit_and_the_host_plays_on) {
    char source[2048];
    (void)snprintf(source, sizeof source, "%s%s", yard,
                   "net.onEdit(function(edit) edit[2].paint = 9; error('ouch') end)\n"
                   "acts[60] = function(a, b) if net.isServer() then return end\n"
                   "  net.requestEdits({ 'weld', a, b }, { reply = print }) end\n"
                   "acts[200] = function(a) print(#net.island(a).parts, a.paint) end\n");
    script_party *party = party_playing(source);
    member *host = start(party, BT_SCRIPT_START_HOST);
    member *asker = start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 5000);
    assert_running(host);
    assert_contains(host->logged, "net.onEdit failed: ");
    assert_string_equal(host->printed, "1\t0\n");
    assert_contains(asker->printed, "false\t");
    assert_contains(asker->printed, "ouch");
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_builds_by_the_hosts_rules_and_a_successor_goes_on),
        cmocka_unit_test(the_host_moves_breaks_captures_and_rebuilds),
        cmocka_unit_test(a_blueprint_of_over_16_kib_is_captured_whole),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(a_rule_that_raises_refuses_the_edit_and_the_host_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
