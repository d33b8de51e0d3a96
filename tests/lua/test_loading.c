/* Loading a game's folder, and what a script prints. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <baton/maths.h>

#include "party.h"
#include "support/counting_allocator.h"

static void add_file(script_party *party, const char *name, const char *text) {
    write_file(party, name, text, strlen(text));
}

static void assert_load_fails(const char *source, const char *words) {
    script_party *party = party_playing(source);
    member *alone = start(party, BT_SCRIPT_START_OWN);
    assert_state(alone, BT_SCRIPT_FAILED);
    assert_contains(bt_script_reason(alone->script), words);
    assert_null(bt_script_settings(alone->script)->schema);
    assert_null(bt_script_session(alone->script));
    party_destroy(party);
}

TEST(a_script_that_cannot_load_says_where) {
    assert_load_fails("\nlocal x = = 1", "main.lua:2: unexpected symbol");
    assert_load_fails("local function f()\n error('boom') end\nf()",
                      "main.lua:2: boom\nstack traceback:\n\t[C]: in function 'error'\n"
                      "\tmain.lua:2: in local 'f'\n\tmain.lua:3: in main chunk");
    assert_load_fails("\nrequire 'absent'", "main.lua:2: module 'absent' not found");
    assert_load_fails("error(setmetatable({}, { __tostring = function() return 'mine' end }))",
                      "main.lua:1: mine");
    assert_load_fails("\033Lua", "main.lua is a binary chunk");
    assert_load_fails("\xFF\xFEp", "save it as UTF-8");
}

TEST(a_bad_level_is_named_with_its_line_and_key) {
    static const char *const faults[][2] = {
        {"{ 'Dor' }", "the entry: unknown type \"Dor\""},
        {"'Door'", "the entry must be a type and values"},
        {"{ 'Door', avtar = 1 }", "the entry: unknown option \"avtar\""},
        {"{ 'Door', avatar = true }", "avatar must be"},
        {"{ 'Door', 3 }", "the values must be a table"},
        {"{ 'Door', { uo = 'gate' } }", "Door: unknown field \"uo\""},
        {"{ 'Door', { up = 'wall' } }", "Door.up: this level has no key \"wall\""},
        {"{ 'Door', { up = 'gate' } }", "field \"Door.up\" of entity"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char source[256];
        char words[256];
        (void)snprintf(source, sizeof source,
                       "net.type('Door', { up = { 'entity', parent = true } })\n"
                       "net.level('cave', { gate = %s })",
                       faults[i][0]);
        (void)snprintf(words, sizeof words, "main.lua:2: level \"cave\", key \"gate\": %s",
                       faults[i][1]);
        assert_load_fails(source, words);
    }
}

TEST(a_folder_without_a_game_is_named) {
    script_party *party = party_create(1);
    add_file(party, "other.lua", "");
    member *alone = load(party);
    assert_state(alone, BT_SCRIPT_FAILED);
    assert_contains(bt_script_reason(alone->script), party->scratch);
    assert_contains(bt_script_reason(alone->script), "A game is a folder with a main.lua");
    party_destroy(party);
}

TEST(marks_line_ends_and_odd_folders_just_work) {
    script_party *party = party_playing("\xEF\xBB\xBF#!/usr/bin/env baton\r\n"
                                        "print(require 'parts.é', (require 'parts'))\r\n"
                                        "package.path = 'parts/?.lua'\r\n"
                                        "require 'broken'\r\n");
    add_file(party, "parts/", "");
    add_file(party, "parts/é.lua", "\xEF\xBB\xBFnet.type('T', {})\r\nreturn [[a\r\nb]]\r\n");
    add_file(party, "parts/init.lua", "return 'c'");
    add_file(party, "parts/broken.lua", "\xEF\xBB\xBF\r\n\r\nnet.type('T', {})");
    member *alone = load(party);
    assert_string_equal(alone->printed, "a\nb\tc\n");
    assert_contains(bt_script_reason(alone->script), "parts/broken.lua:3: net.type");
    party_destroy(party);
}

TEST(output_goes_to_the_sink_line_by_line) {
    script_party *party =
        party_playing("print() print(1, nil, 'a\\nb') io.write('c', 2):write('d')\n"
                      "io.stdout:write('e\\n'):flush() io.write('last') net.quit(3)");
    member *alone = load(party);
    assert_string_equal(alone->printed, "\n1\tnil\ta\nb\nc2de\nlast\n");
    assert_state(alone, BT_SCRIPT_QUIT);
    assert_int_equal(bt_script_exit_code(alone->script), 3);
    party_destroy(party);
}

TEST(the_command_beats_the_script) {
    script_party *party =
        party_playing("net.configure { tickRate = 20, interest = 5, scene = 'a',\n"
                      "  interestBudget = 1000, heirs = 0, maxPlayers = 3 }");
    const baton_session_config *own = bt_script_settings(load(party)->script);
    party->config.session = (baton_session_config){
        .tick_rate_hz = 50, .interest_radius = 9, .scene = "b", .budget_bytes_per_s = 7};
    const baton_session_config *beaten = bt_script_settings(load(party)->script);
    assert_true(own->tick_rate_hz == 20 && own->send_rate_hz == 20 && own->interest_radius == 5);
    assert_true(own->budget_bytes_per_s == 1000 && own->heirs == BATON_NO_HEIRS);
    assert_string_equal(own->scene, "a");
    assert_true(beaten->tick_rate_hz == 50 && beaten->send_rate_hz == 30);
    assert_true(beaten->interest_radius == 9 && beaten->budget_bytes_per_s == 7);
    assert_int_equal(beaten->max_players, 3);
    assert_string_equal(beaten->scene, "b");
    party_destroy(party);
}

TEST(two_scripts_with_one_seed_print_the_same) {
    script_party *party =
        party_playing("local set = {}\n"
                      "for i = 1, 50 do set[{}] = math.random(1000); set['k' .. i] = i end\n"
                      "for key, value in pairs(set) do print(key, tostring(key), value) end");
    const member *first = load(party);
    const member *second = load(party);
    party->config.random_seed = 2;
    assert_int_equal(occurrences(first->printed, "\n"), 100);
    assert_string_equal(first->printed, second->printed);
    assert_string_not_equal(first->printed, load(party)->printed);
    party_destroy(party);
}

/* The C library gives other last bits for some of these arguments. */
TEST(maths_is_batons_own) {
    script_party *party = party_playing(
        "local sum = 0\n"
        "local function add(x) sum = sum * 31 + string.unpack('i8', string.pack('d', x)) end\n"
        "for i = 1, 20000 do\n"
        "  local x = i / 7\n"
        "  add(math.sin(x)) add(math.log(x)) add(math.pow(x, 1.3)) add(x ^ 1.3)\n"
        "end\n"
        "print(('%x'):format(sum))");
    uint64_t sum = 0;
    for (int i = 1; i <= 20000; i++) {
        double x = i / 7.0;
        const double results[] = {baton_sin(x), baton_log(x), baton_pow(x, 1.3), baton_pow(x, 1.3)};
        for (size_t j = 0; j < 4; j++) {
            uint64_t bits = 0;
            memcpy(&bits, &results[j], sizeof bits);
            sum = sum * 31 + bits;
        }
    }
    assert_int_equal(strtoull(load(party)->printed, NULL, 16), sum);
    party_destroy(party);
}

TEST(any_allocation_may_fail) {
    script_party *party =
        party_playing("net.type('T', { at = 'vec2', l = { 'list', of = { s = 'string' } } })\n"
                      "net.onRpc('r', function(args) net.spawn('T', args) return args end)\n"
                      "net.on('joined', function()\n"
                      "  net.rpc('r', { l = { { s = 'x' } } }, { reply = function() print('r') "
                      "net.quit() end })\n"
                      "end)");
    counting_allocator counter;
    party->config.session.allocator = &counter.allocator;
    bool refused = true;
    for (size_t call = 1; refused; call++) {
        counting_allocator_start(&counter);
        counter.refuse_at = call;
        member *alone = start(party, BT_SCRIPT_START_OWN);
        run_for_ms(party, 100);
        refused = counter.calls >= call;
        if (!refused) assert_state(alone, BT_SCRIPT_QUIT);
        bt_script_destroy(alone->script);
        party->member_count = 0;
        assert_int_equal(counter.live, 0);
    }
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_that_cannot_load_says_where),
        cmocka_unit_test(a_bad_level_is_named_with_its_line_and_key),
        cmocka_unit_test(a_folder_without_a_game_is_named),
        cmocka_unit_test(marks_line_ends_and_odd_folders_just_work),
        cmocka_unit_test(output_goes_to_the_sink_line_by_line),
        cmocka_unit_test(the_command_beats_the_script),
        cmocka_unit_test(two_scripts_with_one_seed_print_the_same),
        cmocka_unit_test(maths_is_batons_own),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
