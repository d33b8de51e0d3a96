/* baton check. */
#include "cli/process.h"

#include <jansson.h>
#include <stdlib.h>

static void write_crates(void) {
    write_game("game",
               "print('loading')\n"
               "net.type('Crate', {\n"
               "  pos = { 'vec3', precision = 0.01, position = true },\n"
               "  yaw = { 'angle', bits = 10, writer = 'owner' },\n"
               "  mood = { 'enum', values = { 'calm', 'cross' }, default = 'cross' },\n"
               "  items = { 'list', of = 'int', capacity = 100 },\n"
               "  notes = { 'list', of = 'string', capacity = 100 },\n"
               "  log = { 'list', of = 'int' },\n"
               "  slots = { 'map', key = 'string', of = { count = 'int' }, capacity = 8 },\n"
               "  seal = { 'bytes', default = '\\0\\255' },\n"
               "  trap = { 'string', audience = 'host', default = 'é\\27' },\n"
               "}, { lifetime = 'run' })\n"
               "net.playerData { kit = { 'list', of = { n = 'int' }, default = { { n = 2 } } },\n"
               "  prices = { 'map', key = 'string', of = 'int', default = { axe = 3 } } }\n"
               "net.shared { big = { 'int', default = math.maxinteger, lifetime = 'session' } }");
}

static json_t *named(const json_t *parent, const char *key, const char *name) {
    const json_t *array = json_object_get(parent, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *each = json_array_get(array, i);
        if (strcmp(json_string_value(json_object_get(each, "name")), name) == 0) return each;
    }
    fail_msg("there is no %s", name);
    return NULL;
}

static void assert_has(const json_t *type, const char *field, const char *key, const char *value) {
    char *text = json_dumps(json_object_get(named(type, "fields", field), key), JSON_ENCODE_ANY);
    assert_non_null(text);
    assert_string_equal(text, value);
    free(text);
}

TEST(the_text_has_a_row_for_each_field_and_no_noise) {
    write_crates();
    process *child = run(0, "baton check game");
    await_line(child, OUT, "big...int...everyone...host...session...9223372036854775807");
    await_line(child, OUT, "Crate: lifetime run");
    await_line(child, OUT, "pos...vec3...0.01...everyone...host...run...[0.0, 0.0, 0.0]");
    await_line(child, OUT, "[].count...int");
    await_line(child, OUT, "trap...string...host...host...run...\"\\u00E9\\u001B\"...65539");
    await_line(child, OUT, "yaw...angle...10 bits...everyone...owner...run...0.0...2");
    assert_lacks(said(child, OUT), "warning");
}

TEST(the_json_is_all_of_standard_output) {
    write_crates();
    process *child = run(0, "baton check game --json");
    assert_contains(said(child, LOG), "loading");
    json_t *report = json_loads(said(child, OUT), 0, NULL);
    assert_non_null(report);
    const json_t *crate = named(report, "types", "Crate");
    assert_has(crate, "pos", "precision", "0.01");
    assert_has(crate, "yaw", "writer", "\"owner\"");
    assert_has(crate, "yaw", "worstBytes", "2");
    assert_has(crate, "mood", "default", "\"cross\"");
    assert_has(crate, "items", "capacity", "100");
    assert_has(crate, "seal", "default", "\"00ff\"");
    assert_has(crate, "trap", "audience", "\"host\"");
    assert_has(named(report, "types", "player"), "kit", "default", "[{\"n\": 2}]");
    assert_has(named(report, "types", "player"), "prices", "default", "{\"axe\": 3}");
    assert_has(named(report, "types", "shared"), "big", "default", "9223372036854775807");
    assert_true(json_is_array(json_object_get(report, "warnings")));
    json_decref(report);
}

TEST(whatever_is_near_a_limit_is_warned_of) {
    write_game("game",
               "local function many(n, make) local t = {}\n"
               "  for i = 1, n do make(t, i) end return t end\n"
               "local function field(t, i) t['f' .. i] = 'bool' end\n"
               "net.type('Wide', many(60, field))\n"
               "net.shared {\n"
               "  a = { 'list', of = 'int', capacity = 5000 },\n"
               "  b = { 'list', of = 'vec3', capacity = 3000 },\n"
               "  c = { 'bytes', maxBytes = 16000000 },\n"
               "  d = { 'string', maxBytes = 8, default = 'seven 7' },\n"
               "  e = { 'list', of = many(15, field) },\n"
               "  f = { 'enum', values = many(900, function(t, i) t[i] = 'v' .. i end) } }");
    process *child = run(0, "baton check game");
    await_line(child, OUT, "warning: shared.a may take...near its ceiling of 65536");
    await_line(child, OUT, "warning: shared.b may reach its ceiling...capacity of 3000");
    await_line(child, OUT, "warning: shared.c has a ceiling of 16000000 bytes");
    await_line(child, OUT, "warning: shared.d has a default of 7 bytes");
    await_line(child, OUT, "warning: shared.e has 15 fields in an element");
    await_line(child, OUT, "warning: shared.f has 900 values");
    await_line(child, OUT, "warning: Wide has 60 fields, and the limit is 64");
}

TEST(a_bad_schema_or_a_full_disk_is_a_failure) {
    write_game("bad", "\nnet.shared { x = 'flaot' }");
    await_line(run(1, "baton check bad"), LOG, "main.lua:2:...float");
    if (exists("/dev/full")) run(1, "baton check games/ledger >/dev/full");
}

TEST(a_script_that_quits_early_is_warned_of) {
    write_game("early", "os.exit(0) net.shared { x = 'int' }");
    await_line(run(0, "baton check early"), LOG, "may have more to declare");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_text_has_a_row_for_each_field_and_no_noise),
        scratch_test(the_json_is_all_of_standard_output),
        scratch_test(whatever_is_near_a_limit_is_warned_of),
        scratch_test(a_bad_schema_or_a_full_disk_is_a_failure),
        scratch_test(a_script_that_quits_early_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
