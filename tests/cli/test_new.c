/* baton new, and the game that it writes. */
#include "cli/process.h"

#include <jansson.h>

TEST(it_writes_the_repositorys_own_files_and_says_what_to_run) {
    process *child = run(0, "baton new \"a/l'été 1\"");
    assert_contains(said(child, OUT), "baton run 'a/l'\\''été 1' --host");
    assert_string_equal(read_file("a/l'été 1/main.lua"),
                        read_file(SOURCE_DIRECTORY "/src/cli/template/main.lua"));
    assert_string_equal(read_file("a/l'été 1/net.d.lua"),
                        read_file(SOURCE_DIRECTORY "/src/lua/net.d.lua"));
    json_t *settings = json_load_file("a/l'été 1/.luarc.json", 0, NULL);
    assert_string_equal(json_string_value(json_object_get(settings, "runtime.version")), "Lua 5.4");
    json_decref(settings);
}

TEST(it_overwrites_nothing_and_leaves_nothing_half_made) {
    run(0, "mkdir game");
    put_file("game/.luarc.json", "w", "mine");
    assert_contains(said(run(1, "baton new game"), LOG), ".luarc.json\" already exists");
    assert_string_equal(said(run(0, "ls -A game"), OUT), ".luarc.json\n");
    assert_string_equal(read_file("game/.luarc.json"), "mine");
    run(1, "baton new game/.luarc.json");
}

TEST(its_game_earns_no_warning_and_survives_the_simulator) {
    run(0, "baton new game");
    assert_lacks(said(run(0, "baton check game"), OUT), "warning");
    run(0, "baton sim game --seeds 2 --seconds 20");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_writes_the_repositorys_own_files_and_says_what_to_run),
        scratch_test(it_overwrites_nothing_and_leaves_nothing_half_made),
        scratch_test(its_game_earns_no_warning_and_survives_the_simulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
