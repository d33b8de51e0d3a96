/* What an error, a runaway and hostile bytes do, under each policy. */
#include <stdio.h>
#include <string.h>

#include <baton/maths.h>
#include <baton/requests.h>

#include "lua/plain.h"
#include "party.h"

static const char tick_raises[] = "net.on('tick', function() error('boom') end)\n"
                                  "net.on('tick', function() print('second') end)";
static const char request_raises[] = "net.onRpc('buy', function() error('boom') end)\n"
                                     "net.on('joined', function() net.rpc('buy') end)";

static member *play_alone(const char *source, bt_script_policy policy) {
    script_party *party = party_playing(source);
    party->config.policy = policy;
    party->config.max_memory_bytes = 4 << 20;
    member *alone = start(party, BT_SCRIPT_START_OWN);
    run_for_ms(party, 100);
    return alone;
}

static void assert_play_fails(const char *source, bt_script_policy policy, const char *words) {
    member *alone = play_alone(source, policy);
    assert_state(alone, BT_SCRIPT_FAILED);
    assert_contains(bt_script_reason(alone->script), words);
    assert_string_equal(alone->printed, "");
    assert_string_equal(alone->logged, "");
    party_destroy(alone->party);
}

TEST(a_handlers_error_ends_a_game_but_not_a_server) {
    assert_play_fails(tick_raises, BT_SCRIPT_ERRORS_END, "main.lua:1: boom\nstack traceback:");
    assert_play_fails(tick_raises, BT_SCRIPT_ERRORS_STRICT, "main.lua:1: boom");
    member *server = play_alone(tick_raises, BT_SCRIPT_ERRORS_LOGGED);
    assert_running(server);
    assert_true(occurrences(server->printed, "second") > 1);
    assert_int_equal(occurrences(server->logged, "main.lua:1: boom\nstack traceback:\n "),
                     occurrences(server->printed, "second"));
    party_destroy(server->party);
}

TEST(an_error_that_keeps_coming_is_counted_and_hides_no_other) {
    member *server = play_alone("net.on('tick', function() error('tick ' .. net.tick()) end)\n"
                                "net.on('tick', function() assert(net.tick() ~= 100, 'rare') end)",
                                BT_SCRIPT_ERRORS_LOGGED);
    run_for_ms(server->party, 59000);
    assert_int_equal(occurrences(server->logged, "main.lua:1: tick"), 10);
    assert_int_equal(occurrences(server->logged, "will only be counted"), 1);
    assert_int_equal(occurrences(server->logged, "main.lua:2: rare"), 1);
    run_for_ms(server->party, 2000);
    assert_int_equal(occurrences(server->logged, "main.lua:1: tick"), 20);
    assert_contains(server->logged, "\n359");
    assert_contains(server->logged, " errors like the next were not logged\nmain.lua:1: tick 360");
    party_destroy(server->party);
}

TEST(a_table_that_is_raised_shows_what_it_holds) {
    assert_play_fails("error { 'no', code = 4, more = {} }", BT_SCRIPT_ERRORS_END,
                      "main.lua:1: the error is { \"no\", code = 4, more = a table }\n");
    assert_play_fails("error { ('x'):rep(9):byte(1, -1) }", BT_SCRIPT_ERRORS_END, " 120, ... }\n");
}

TEST(the_librarys_errors_use_the_names_of_net) {
    assert_play_fails("net.type('A', { n = 'int' }) net.on('created', function()\n"
                      "local e = net.spawn('A') net.despawn(e) e.n = 1 end)",
                      BT_SCRIPT_ERRORS_END, "is gone. Ask net.exists first.");
    assert_play_fails("net.configure { maxEntities = 9 } net.type('A', {})\n"
                      "net.on('created', function() while true do net.spawn('A') end end)",
                      BT_SCRIPT_ERRORS_END, "Raise maxEntities");
    assert_play_fails("net.shared { max_bytes = { 'int', maxBytes = 4 } }", BT_SCRIPT_ERRORS_END,
                      "main.lua:1: field \"shared.max_bytes\" sets maxBytes");
}

TEST(rules_that_do_not_fit_together_fail_the_load_at_their_line) {
    script_party *party = party_playing("\nnet.configure { timeoutMs = 500, holdMs = 600 }");
    const member *failed = load(party);
    assert_state(failed, BT_SCRIPT_FAILED);
    assert_contains(bt_script_reason(failed->script), "main.lua:2: net.configure: holdMs (600), ");
    party_destroy(party);

    party = party_playing("net.configure { adriftMs = 20000 } net.configure { timeoutMs = 30000 }");
    assert_running(load(party));
    party_destroy(party);
}

TEST(a_requests_error_ends_only_a_strict_script) {
    static const char report[] = "request \"buy\" failed: main.lua:1: boom\nstack traceback:";
    assert_play_fails(request_raises, BT_SCRIPT_ERRORS_STRICT, report);
    member *game = play_alone(request_raises, BT_SCRIPT_ERRORS_END);
    assert_running(game);
    assert_contains(game->logged, report);
    party_destroy(game->party);
}

TEST(a_callbacks_error_is_a_handlers) {
    assert_play_fails("net.on('joined', function()\n net.commit(function() error('boom') end) end)",
                      BT_SCRIPT_ERRORS_END, "main.lua:2: boom");
}

TEST(a_runaway_is_stopped_however_it_hides) {
    static const char *const bodies[] = {
        "spin()",
        "while true do pcall(spin) end",
        "pcall(spin)",
        "while true do xpcall(spin, spin) end",
        "while true do xpcall(error, spin) end",
        "coroutine.wrap(spin)()",
        "coroutine.resume(coroutine.create(spin))",
        "while true do coroutine.resume(coroutine.create(function() pcall(spin) end)) end",
        "local _ <close> = setmetatable({}, { __close = spin }) spin()",
        "local function fork() pcall(coroutine.wrap(fork)) pcall(coroutine.wrap(fork)) end fork()",
        "table.sort({ 1, 2 }, spin)",
        "table.move({}, 1, math.maxinteger - 1, 1)",
        "string.rep('', math.maxinteger)",
        "string.find(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40))",
        "string.match(('a'):rep(200), '^(.-)(%a*)([a-c]+)(.-)%1.*b')",
        "string.gsub(('('):rep(9000), '%b()', '')",
        "for _ in ('x ' .. (' '):rep(9000)):gmatch('%s*x') do end",
        "error(setmetatable({}, { __tostring = spin }))",
        "local function again() return again() end again()",
    };
    static const char *const callers[] = {"run()", "net.on('tick', run)"};
    for (size_t i = 0; i < 2 * sizeof bodies / sizeof *bodies; i++) {
        char source[512];
        snprintf(source, sizeof source,
                 "net.configure { maxInstructions = 100000 }\n"
                 "local function spin() while true do end end local function run() %s end\n%s",
                 bodies[i / 2], callers[i % 2]);
        assert_play_fails(source, BT_SCRIPT_ERRORS_END,
                          "main.lua:2: stopped after 100000 instructions");
    }
}

TEST(a_server_stops_each_runaway_at_the_same_point_and_goes_on) {
    static const char source[] = "net.configure { maxInstructions = 100000 } local n = 0\n"
                                 "net.on('tick', function() while true do n = n + 1 end end)\n"
                                 "net.on('tick', function() print(n) end)";
    member *first = play_alone(source, BT_SCRIPT_ERRORS_LOGGED);
    member *second = play_alone(source, BT_SCRIPT_ERRORS_LOGGED);
    assert_running(first);
    assert_true(occurrences(first->printed, "\n") > 1);
    assert_string_equal(first->printed, second->printed);
    party_destroy(first->party);
    party_destroy(second->party);
}

/* Each turn of these loops takes longer than the last. Counting only turns, they would get to
 * 20,000. */
TEST(work_outside_the_interpreter_counts_too) {
    static const char *const bodies[] = {"s = s .. 'xxxxxxxx'", "table.insert(t, 1, n)",
                                         "t[-n] = 1 next(t)", "t[-n] = 1 pairs(t)"};
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        char source[256];
        snprintf(source, sizeof source,
                 "net.configure { maxInstructions = 1000000 } local s, t = '', {}\n"
                 "for n = 1, 20000 do %s end",
                 bodies[i]);
        assert_play_fails(source, BT_SCRIPT_ERRORS_END, "main.lua:2: stopped after");
    }
}

TEST(memory_and_recursion_have_limits) {
    assert_play_fails("\nnet.on('tick', function() local s = 'x' while true do s = s .. s end end)",
                      BT_SCRIPT_ERRORS_END,
                      "main.lua:2: out of memory; a script may use 4194304 bytes");
    assert_play_fails("local t = setmetatable({}, { __index = function(t) return t.x + 1 end })\n"
                      "net.on('tick', function() return t.x end)",
                      BT_SCRIPT_ERRORS_END, "stack overflow");
}

TEST(os_exit_ends_the_script_and_not_the_process) {
    member *alone =
        play_alone("net.on('tick', function() print('a') pcall(os.exit, 7) print('b') end)",
                   BT_SCRIPT_ERRORS_STRICT);
    assert_state(alone, BT_SCRIPT_QUIT);
    assert_int_equal(bt_script_exit_code(alone->script), 7);
    assert_string_equal(alone->printed, "a\n");
    party_destroy(alone->party);
}

static void send_bytes(member *alone, const void *bytes, size_t length) {
    alone->printed[0] = alone->logged[0] = '\0';
    assert_ok(baton_request(bt_script_session(alone->script), "r", bytes, length, NULL));
    run_for_ms(alone->party, 20);
    assert_running(alone);
}

static void assert_malformed(member *alone, const void *bytes, size_t length, const char *words) {
    send_bytes(alone, bytes, length);
    assert_contains(alone->logged, words);
    assert_string_equal(alone->printed, "");
}

static const char echo[] = "net.onRpc('r', function(args) print(type(args)) return args end)";

TEST(malformed_arguments_fail_their_request) {
    member *alone = play_alone(echo, BT_SCRIPT_ERRORS_END);
    assert_malformed(alone, "\x00", 1, "no known kind");
    assert_malformed(alone, "\x02\x02", 2, "bytes follow its end");
    assert_malformed(alone, "\x05\xFF\xFF\xFF\xFF\x0F", 6, "cut short");
    assert_malformed(alone, "\x08\xFF\xFF\xFF\xFF\xFF\x0F\x00\x02", 9, "cut short");
    assert_malformed(alone, "\x03\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x02", 11, "over 64 bits");
    assert_malformed(alone, "\x08\x00\x01\x08\x00\x00\x02", 7, "a key is a table");
    assert_malformed(alone, "\x08\x00\x01\x04\x00\x00\x00\x00\x00\x00\xF8\x7F\x02", 13, "NaN");
    uint8_t deep[3 * 1000] = {0};
    for (size_t i = 0; i < sizeof deep; i += 3) {
        deep[i] = BT_PLAIN_TABLE;
        deep[i + 1] = 1;
    }
    assert_malformed(alone, deep, sizeof deep, "too deep");

    /* The shared record, passed off as an entity and as a player. */
    send_bytes(alone, "\x06\x01", 2);
    assert_string_equal(alone->printed, "nil\n");
    send_bytes(alone, "\x07\x01", 2);
    assert_string_equal(alone->printed, "nil\n");
    party_destroy(alone->party);
}

TEST(random_bytes_are_either_served_or_refused) {
    member *alone = play_alone(echo, BT_SCRIPT_ERRORS_END);
    const size_t *outcomes = alone->outcomes;
    baton_random random = {1};
    size_t served = 0;
    for (int i = 0; i < 3000; i++) {
        uint8_t bytes[12] = {BT_PLAIN_TABLE, (uint8_t)(i % 3), (uint8_t)(i % 2)};
        for (size_t j = 3; j < sizeof bytes; j++)
            bytes[j] = (uint8_t)baton_random_below(&random, 9);
        send_bytes(alone, bytes, 3 + (size_t)baton_random_below(&random, sizeof bytes - 2));
        served += occurrences(alone->printed, "table");
    }
    assert_int_equal(outcomes[BATON_OUTCOME_CONFIRMED], served);
    assert_int_equal(outcomes[BATON_OUTCOME_FAILED], 3000 - served);
    assert_in_range(served, 30, 2970);
    party_destroy(alone->party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handlers_error_ends_a_game_but_not_a_server),
        cmocka_unit_test(an_error_that_keeps_coming_is_counted_and_hides_no_other),
        cmocka_unit_test(a_table_that_is_raised_shows_what_it_holds),
        cmocka_unit_test(the_librarys_errors_use_the_names_of_net),
        cmocka_unit_test(rules_that_do_not_fit_together_fail_the_load_at_their_line),
        cmocka_unit_test(a_requests_error_ends_only_a_strict_script),
        cmocka_unit_test(a_callbacks_error_is_a_handlers),
        cmocka_unit_test(a_runaway_is_stopped_however_it_hides),
        cmocka_unit_test(a_server_stops_each_runaway_at_the_same_point_and_goes_on),
        cmocka_unit_test(work_outside_the_interpreter_counts_too),
        cmocka_unit_test(memory_and_recursion_have_limits),
        cmocka_unit_test(os_exit_ends_the_script_and_not_the_process),
        cmocka_unit_test(malformed_arguments_fail_their_request),
        cmocka_unit_test(random_bytes_are_either_served_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
