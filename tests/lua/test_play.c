/* Prediction, rewind and rollback, from Lua. */
#include "party.h"

#include <stdio.h>

static const char walkers[] =
    "net.input { go = { 'int', min = -1, max = 1 } }\n"
    "net.on('input', function(controller) return { go = controller == 1 and 1 or -1 } end)\n"
    "net.type('Walker', { x = { 'float', precision = 0.01 }, pad = { 'int', controller = true },\n"
    "  bag = { 'list', of = 'int' } }, { mode = MODE })\n"
    "net.on('playerJoined', function(player)\n"
    "  if net.isServer() then net.spawn('Walker', {}, { owner = player }) end end)\n"
    "function mine() for each in net.each('Walker') do\n"
    "  if each.owner == net.me() then return each end end end\n"
    "ticks = 0\n"
    "net.on('tick', function() ticks = ticks + 1; if acts[ticks] then acts[ticks]() end end)\n";

static script_party *play(const char *mode, size_t members, const char *rest) {
    char source[4096];
    (void)snprintf(source, sizeof source, "MODE = '%s'; acts = {}\n%s%s", mode, walkers, rest);
    script_party *party = party_playing(source);
    party->config.policy = BT_SCRIPT_ERRORS_STRICT;
    start(party, BT_SCRIPT_START_HOST);
    while (party->member_count < members) start(party, BT_SCRIPT_START_JOIN);
    return party;
}

static void assert_printed(const member *self, const char *text) {
    assert_running(self);
    assert_string_equal(self->printed, text);
}

TEST(a_step_that_draws_random_numbers_is_predicted_exactly) {
    script_party *party =
        play("predicted", 2,
             "net.setControllers(2)\n"
             "net.step('Walker', function(walker, input, dt)\n"
             "  walker.x = walker.x + input.go * math.sin(math.random() + net.tick() % 2) end)\n"
             "acts[150] = function() if net.isServer() then\n"
             "  for each in net.each('Walker') do each.pad = 2 end end end\n"
             "acts[200] = function() before, x = net.prediction(), mine().x end\n"
             "acts[500] = function() local now = net.prediction()\n"
             "  print(now.ticks - before.ticks, now.corrections - before.corrections,\n"
             "        mine().x < x - 100) end\n");
    run_for_ms(party, 10000);
    assert_printed(&party->members[0], "0\t0\ttrue\n");
    assert_printed(&party->members[1], "300\t0\ttrue\n");
    party_destroy(party);
}

TEST(a_timed_request_reads_any_field_as_its_sender_had_it) {
    script_party *party = play(
        "predicted", 2,
        "net.configure { rewind = true }\n"
        "net.step('Walker', function(walker, input) walker.x = walker.x + input.go\n"
        "  walker.bag = { math.floor(walker.x) } end)\n"
        "net.onRpc('look', function(seen)\n"
        "  local was, moment = net.rewound(mine(), 'x'), net.moment()\n"
        "  print(math.abs(was - seen) < 0.011, mine().x > was + 4, moment.clamped,\n"
        "        math.abs(net.rewound(mine(), 'bag')[1] - was) < 4, moment.time < net.clock()) "
        "end)\n"
        "net.on('tick', function() if net.isServer() then return end\n"
        "  local x = net.drawn(net.each('Walker')(), 'x')\n"
        "  if ticks == 200 then net.rpc('look', x, { timed = true }) end end)\n");
    run_for_ms(party, 5000);
    assert_running(&party->members[1]);
    assert_printed(&party->members[0], "true\ttrue\tfalse\ttrue\ttrue\n");
    party_destroy(party);
}

static const char match[] =
    "acts[90] = function() if net.isServer() and not net.match() then net.startMatch() end end\n"
    "net.on('matchStarted', function() print('started') end)\n"
    "net.on('desync', function(player, text, tick) print(player.name, tick, text) end)\n";

static script_party *play_match(size_t members, const char *rest) {
    char source[2048];
    (void)snprintf(source, sizeof source, "%s%s", match, rest);
    return play("rollback", members, source);
}

TEST(table_order_random_numbers_and_sines_are_the_same_through_a_join_and_a_takeover) {
    script_party *party = play_match(
        3, "local count = net.registerState('rollback', 'count', 8)\n"
           "net.step('Walker', function(walker, input)\n"
           "  for key in pairs { a = 1, bb = 2, [2.5] = 3 } do\n"
           "    walker.x = math.sin(walker.x + #tostring(key)) * math.random(9) + input.go end\n"
           "  count:set(string.pack('<i8', string.unpack('<i8', count:get()) + 1))\n"
           "  if net.tick() == 600 and walker == net.each('Walker')() then\n"
           "    seen = walker.x .. ' ' .. string.unpack('<i8', count:get()) end end)\n"
           "net.on('tick', function() local match = net.match()\n"
           "  if seen and match.confirmedTick > 600 then print(seen, #match.players); seen = nil "
           "end end)\n");
    run_for_ms(party, 3000);
    start(party, BT_SCRIPT_START_JOIN);
    run_for_ms(party, 3000);
    crash(&party->members[0]);
    run_for_ms(party, 12000);
    assert_contains(party->members[1].printed, "\t3\n");
    assert_int_equal(occurrences(party->members[1].printed, "\n"), 2);
    assert_printed(&party->members[2], party->members[1].printed);
    assert_printed(&party->members[3], party->members[1].printed);
    party_destroy(party);
}

TEST(a_desync_names_the_player_the_tick_and_the_field) {
    script_party *party = play_match(
        3, "net.step('Walker', function(walker)\n"
           "  if net.tick() == 70 and net.me().name == 'C' then walker.x = 5 end end)\n");
    run_for_ms(party, 5000);
    assert_contains(party->members[1].printed, "started\nC\t70\t@\"C\" diverged");
    assert_contains(party->members[1].printed, "Walker.x");
    party_destroy(party);
}

TEST(the_audit_names_the_variables_that_a_step_should_not_have) {
    script_party *party =
        play_match(1, "local combo, rules = { hits = 0 }, { speed = 2 }\n"
                      "local function bonus() wind = (wind or 0) + 1; return wind end\n"
                      "net.step('Walker', function(walker) combo.hits = combo.hits + 1\n"
                      "  walker.x = combo.hits * rules.speed + bonus() end)\n"
                      "net.on('audit', print)\n");
    run_for_ms(party, 3000);
    assert_contains(party->members[0].printed, "these changed: combo.hits, wind\t");
    party_destroy(party);
}

/* The member's press is on its way, and so unknown to the host, when the scene is cleared. */
TEST(late_input_carries_nothing_over_into_the_next_scene) {
    script_party *party = play(
        "rollback", 2,
        "net.configure { inputDelay = 0 }\n"
        "net.type('Hero', { hits = { 'int', lifetime = 'scene' } }, { mode = MODE, lifetime = "
        "'run' })\n"
        "net.type('Mine', {}, { mode = MODE })\n"
        "net.on('input', function() local match = net.match()\n"
        "  return { go = match and match.tick >= 57 and not net.isServer() and -1 or 1 } end)\n"
        "net.step('Hero', function(hero, input) if input.go < 0 and net.tick() <= 60 then\n"
        "  hero.hits = hero.hits + 1; net.spawn('Mine') end end)\n"
        "acts[90] = function() if not net.isServer() then return end\n"
        "  net.spawn('Hero', {}, { owner = net.players()[2] }); net.startMatch() end\n"
        "net.on('tick', function() local tick = net.match() and net.match().tick\n"
        "  if tick == 60 and net.isServer() then net.travel('cave') end\n"
        "  if tick and tick > 120 and not told then told = true\n"
        "    print(net.count('Mine'), net.each('Hero')().hits) end end)\n");
    run_for_ms(party, 5000);
    assert_printed(&party->members[0], "0\t0\n");
    assert_printed(&party->members[1], "0\t0\n");
    party_destroy(party);
}

TEST(a_state_starts_as_the_top_level_left_it_and_in_a_match_only_steps_set_it) {
    script_party *party = play_match(
        2,
        "local state = net.registerState('rollback', 'pad', 2); state:set('ab')\n"
        "acts[150] = function() print(state:get(), select(2, pcall(state.set, state, 'c'))) end\n");
    run_for_ms(party, 4000);
    assert_contains(party->members[0].printed, "started\nab\t");
    assert_contains(party->members[1].printed, "only a rollback step can set the state \"pad\"");
    party_destroy(party);
}

TEST(a_state_comes_back_with_the_world_that_was_put_aside) {
    script_party *party = party_playing(
        "net.type('Ball', {}, { mode = 'rollback' })\n"
        "local state = net.registerState('rollback', 'pad', 2)\n"
        "net.on('created', function() state:set('ab'); net.join(net.args[#net.args]) end)\n"
        "net.on('refused', function() refused = true end)\n"
        "net.on('tick', function() if refused then print(state:get()); refused = false end end)\n");
    start(party, BT_SCRIPT_START_OFFLINE);
    run_for_ms(party, 20000);
    assert_printed(&party->members[0], "ab\n");
    party_destroy(party);
}

TEST(a_second_join_leaves_the_state_that_was_put_aside_alone) {
    script_party *party = party_playing(
        "net.type('Ball', {}, { mode = 'rollback' })\n"
        "local state, refusals = net.registerState('rollback', 'pad', 2), 0\n"
        "net.on('created', function() state:set('ab'); net.join(net.args[#net.args]) end)\n"
        "net.on('refused', function() refusals = refusals + 1\n"
        "  if refusals == 1 then net.join(net.args[#net.args]) end end)\n"
        "net.on('tick', function() if refusals == 2 then print(state:get()); refusals = 3 end "
        "end)\n");
    start(party, BT_SCRIPT_START_OFFLINE);
    run_for_ms(party, 40000);
    assert_printed(&party->members[0], "ab\n");
    party_destroy(party);
}

TEST(a_step_that_may_be_undone_cannot_act_as_the_host) {
    script_party *party = play_match(
        1,
        "net.step('Walker', function(_, _, _, again) if net.tick() ~= 5 or again then return end\n"
        "  for _, act in ipairs { net.endMatch, net.newRun, net.setPaused } do\n"
        "    print(select(2, pcall(act, true))) end end)\n"
        "acts[120] = function() net.endMatch(); print('ended') end\n");
    run_for_ms(party, 2500);
    assert_int_equal(occurrences(party->members[0].printed, "since the step may be undone"), 3);
    assert_contains(party->members[0].printed, "ended\n");
    party_destroy(party);
}

/* Two exact sticks, and then the most that four controllers can hold. */
TEST(wide_input_that_never_rests_does_not_slow_a_match) {
    static const int cases[][2] = {{4, 1}, {7, 4}};
    for (size_t i = 0; i < 2; i++) {
        char rest[1024];
        (void)snprintf(
            rest, sizeof rest,
            "local fields, now = {}, {}; for i = 1, %d do fields['a' .. i] = 'float' end\n"
            "net.input(fields); net.setControllers(%d)\n"
            "net.on('input', function()\n"
            "  for name in pairs(fields) do now[name] = math.random() end return now end)\n"
            "acts[330] = function() print(net.match().tick > 200) end\n",
            cases[i][0], cases[i][1]);
        script_party *party = play_match(3, rest);
        run_for_ms(party, 5700);
        assert_printed(&party->members[0], "started\ntrue\n");
        party_destroy(party);
    }
}

TEST(a_host_that_quits_runs_its_steps_until_it_has_handed_over) {
    script_party *party =
        play_match(2, "net.step('Walker', function(walker) walker.x = walker.x + 1\n"
                      "  if net.tick() == 100 and net.me().name == 'A' then net.quit() end end)\n"
                      "acts[400] = function() print(mine().x == net.match().tick) end\n");
    run_for_ms(party, 8000);
    assert_printed(&party->members[1], "started\ntrue\n");
    party_destroy(party);
}

TEST(a_match_tells_whose_input_is_late_and_what_has_been_agreed) {
    script_party *party = play_match(
        2,
        "net.configure { inputDelay = 0 }\n"
        "net.step('Walker', function(walker) walker.x = walker.x + 1 end)\n"
        "acts[400] = function() local now = net.match()\n"
        "  for _, each in ipairs(now.players) do\n"
        "    print(each.player.name, each.lateTicks > 0, each.guessedTicks > 0) end\n"
        "  print(now.ownChecksumTick > 200, now.ownChecksum ~= 0, now.agreedChecksum ~= 0) end\n");
    run_for_ms(party, 8000);
    assert_printed(&party->members[0],
                   "started\nA\tfalse\tfalse\nB\ttrue\ttrue\ntrue\ttrue\ttrue\n");
    party_destroy(party);
}

TEST(wrong_calls_say_what_is_missing) {
    script_party *party = play(
        "predicted", 1,
        "local function try(...) print((select(2, pcall(...)))) end\n"
        "try(net.configure, { inputDelay = 7 })\n"
        "local state = net.registerState('predicted', 'pad', 2); try(state.set, state, 'abc')\n"
        "try(net.registerState, 'predicted', 'pad', 2); try(net.rewound, net.profile, 'a')\n"
        "acts[1] = function() try(net.startMatch); try(net.rpc, 'a', 1, { timed = true })\n"
        "  try(net.moment); try(net.seekReplay, 1); print(net.match(), net.replay()) end\n");
    run_for_ms(party, 200);
    const char *printed = party->members[0].printed;
    assert_contains(printed, "inputDelay must be from 0 to 6");
    assert_contains(printed, "holds 2 bytes, not 3");
    assert_contains(printed, "\"pad\" is registered already");
    assert_contains(printed, "must be an entity, a player or net.shared");
    assert_contains(printed, "a type whose mode is rollback");
    assert_int_equal(occurrences(printed, "needs net.configure { rewind = true }"), 2);
    assert_contains(printed, "not a replay.\nnil\tnil\n");
    party_destroy(party);
}

TEST(a_rider_is_rewound_with_what_carries_it_and_a_newborn_is_not_there) {
    script_party *party = play(
        "predicted", 2,
        "net.configure { rewind = true }\n"
        "net.step('Walker', function() end)\n"
        "net.type('Raft', { at = { 'vec2', precision = 0.01, position = true },\n"
        "  on = { 'entity', attachment = true }, load = { 'map', key = 'string', of = 'int' } })\n"
        "acts[1] = function() if not net.isServer() then return end\n"
        "  raft = net.spawn('Raft')\n"
        "  rider = net.spawn('Raft', { at = { 0, 3 }, on = raft }) end\n"
        "net.on('tick', function() if raft then\n"
        "  raft.at = { raft.at.x + 0.5, 0 }; rider.load = { fish = net.tick() } end end)\n"
        "acts[200] = function() if net.isServer() then return end\n"
        "  for each in net.each('Raft') do if each.on then\n"
        "    net.rpc('look', net.drawnPose(each).x, { timed = true }) end end end\n"
        "net.on('tick', function() for each in net.each('Raft') do net.drawnPose(each) end end)\n"
        "net.onRpc('look', function(seen)\n"
        "  local was, newborn = net.rewoundPose(rider), net.spawn('Raft')\n"
        "  print(math.abs(was.x - seen) < 0.011, was.y, net.pose(rider).x > was.x + 2,\n"
        "        net.rewound(rider, 'load').fish <= net.moment().tick)\n"
        "  print(net.rewoundPose(newborn), net.rewound(newborn, 'at')) end)\n");
    run_for_ms(party, 5000);
    assert_running(&party->members[1]);
    assert_printed(&party->members[0], "true\t3.0\ttrue\ttrue\nnil\tnil\n");
    party_destroy(party);
}

TEST(a_desync_shows_a_bool_and_an_enum_by_their_names) {
    static const char *const cases[][2] = {{"lit = true", "is true, and should be false"},
                                           {"hue = 'blue'", "is blue, and should be red"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char source[1024];
        (void)snprintf(source, sizeof source,
                       "net.type('Lamp', { lit = 'bool', hue = { 'enum', values = { 'red', 'blue' "
                       "} } }, { mode = MODE })\n"
                       "net.on('created', function() net.spawn('Lamp') end)\n"
                       "net.step('Lamp', function(lamp)\n"
                       "  if net.tick() == 70 and net.me().name == 'C' then lamp.%s end end)\n",
                       cases[i][0]);
        script_party *party = play_match(3, source);
        run_for_ms(party, 5000);
        assert_contains(party->members[1].printed, cases[i][1]);
        party_destroy(party);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_that_draws_random_numbers_is_predicted_exactly),
        cmocka_unit_test(a_timed_request_reads_any_field_as_its_sender_had_it),
        cmocka_unit_test(
            table_order_random_numbers_and_sines_are_the_same_through_a_join_and_a_takeover),
        cmocka_unit_test(a_desync_names_the_player_the_tick_and_the_field),
        cmocka_unit_test(the_audit_names_the_variables_that_a_step_should_not_have),
        cmocka_unit_test(late_input_carries_nothing_over_into_the_next_scene),
        cmocka_unit_test(a_state_starts_as_the_top_level_left_it_and_in_a_match_only_steps_set_it),
        cmocka_unit_test(a_state_comes_back_with_the_world_that_was_put_aside),
        cmocka_unit_test(a_second_join_leaves_the_state_that_was_put_aside_alone),
        cmocka_unit_test(a_step_that_may_be_undone_cannot_act_as_the_host),
        cmocka_unit_test(wide_input_that_never_rests_does_not_slow_a_match),
        cmocka_unit_test(a_host_that_quits_runs_its_steps_until_it_has_handed_over),
        cmocka_unit_test(a_match_tells_whose_input_is_late_and_what_has_been_agreed),
        cmocka_unit_test(wrong_calls_say_what_is_missing),
        cmocka_unit_test(a_rider_is_rewound_with_what_carries_it_and_a_newborn_is_not_there),
        cmocka_unit_test(a_desync_shows_a_bool_and_an_enum_by_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
