/* baton world. */
#include "cli/process.h"

#define WORLD "baton world "

static const char *play(const char *world) {
    return said(run(0, "baton run games/museum --world %s", world), OUT);
}

static const char *printed(const char *words) {
    return said(run(0, WORLD "%s", words), OUT);
}

static void assert_refused(int status, const char *words, const char *why) {
    assert_contains(said(run(status, WORLD "%s", words), LOG), why);
}

TEST(worlds_are_made_listed_renamed_and_deleted) {
    assert_string_equal(printed("list"), "");
    printed("create 'new home'");
    assert_refused(1, "create 'new home'", "already");
    assert_refused(1, "create ../up", "cannot be a world's name");
    play("'new home'");
    printed("create b");
    assert_refused(1, "rename 'new home' b", "already");
    printed("rename 'new home' a");
    assert_contains(play("a"), "41\toak");
    put_file(".local/share/baton/worlds/c.db", "w", "junk");
    process *list = run(0, WORLD "list");
    await_line(list, OUT, "0:00:00...  a");
    await_line(list, OUT, "damaged...  c");
    assert_refused(1, "check c", "is damaged");
    assert_contains(printed("check a"), "whole");

    assert_refused(1, "delete a", "nothing was deleted");
    run(1, "echo no | baton world delete a");
    assert_contains(said(run(0, "echo y | baton world delete a"), LOG), "for good?");
    assert_refused(1, "delete a", "missing");
    printed("delete c --yes");
    assert_refused(2, "rename b", "needs the new name");
    assert_refused(2, "check", "a world's name");
    assert_refused(2, "check a b", "not an option");
    assert_refused(2, "lst", "say list");
}

TEST(a_running_server_is_backed_up_and_is_never_replaced) {
    process *server = start("baton serve games/bank --world w" LOCAL);
    await_line(server, OUT, "confirmed");
    printed("backup w monday.db");
    assert_refused(1, "backup w monday.db", "monday.db");
    assert_refused(1, "restore w monday.db", "in use");
    assert_refused(1, "delete w --yes", "in use");
    printed("check w");
    stop(server);
    put_file("junk.db", "w", "junk");
    assert_refused(1, "restore w junk.db", "not a usable backup");
    assert_contains(printed("restore w monday.db"), "kept as \"w.replaced-1\"");
    assert_contains(said(run(0, "baton run games/bank --world w --seconds 0"), LOG),
                    "loaded world");
    printed("check w.replaced-1");
}

TEST(an_export_is_readable_and_comes_back_the_same) {
    play("a");
    printed("export a a.json");
    const char *json = read_file("a.json");
    assert_contains(json, "\"weight\": 0.1,\n");
    assert_contains(json, "\"at\": {\"vec3\": [1.5, 2.0, 3.0]}");
    assert_contains(json, "\"huge\": {\"int\": \"9223372036854775807\"}");
    assert_contains(json, "\"key\": \"gone\", \"tombstone\": true");
    assert_lacks(json, "\x1B");
    assert_refused(1, "export a a.json", "exists");
    run(0, "iconv -f UTF-8 -t UTF-16 a.json > wide.json");
    run(0, "{ printf '\\357\\273\\277'; sed 's/$/\\r/' a.json; } > windows.json");
    printed("import b wide.json");
    printed("import c windows.json");
    assert_string_equal(printed("export b"), json);
    assert_string_equal(printed("export c"), json);

    run(0, "sed 's/: 41/: 42/; s/\"oak\"/\"pine\"/' a.json > edited.json");
    assert_contains(printed("import a edited.json"), "kept as");
    assert_contains(play("a"), "42\tpine\t9223372036854775807");

    run(0, "sed 's/: 41/: 41.5/' a.json > unfit.json");
    printed("import a unfit.json");
    await_line(run(1, "baton run games/museum --world a"), LOG, "in record ...\"Case.count\"");
}

/* The ids are the serials 1, 2 and 3, and nothing has the last any more. */
TEST(a_record_that_is_added_gets_an_id_that_has_never_meant_another) {
    put_file("a.json", "w",
             "{\"batonWorld\": 1, \"records\": [{\"type\": \"Added\"},"
             " {\"type\": \"baton.record\", \"id\": \"16777216\"},"
             " {\"type\": \"Case\", \"id\": \"33554432\","
             "  \"fields\": {\"next\": {\"entity\": \"50331648\"}}}]}");
    printed("import a a.json");
    assert_contains(printed("export a"), "\"Added\", \"id\": \"67108864\"");
}

TEST(a_bad_edit_is_named_and_changes_nothing) {
    static const char *const edits[][2] = {
        {"s/: 41,/: 41/", "bad.json:"},
        {"s/: 41/: null/", "\"count\" is not a bool"},
        {"s/\"huge\"/\"count\"/", "duplicate"},
        {"s/775807/775808/", "\"huge\" must be a 64-bit int"},
        {"s/1.5, 2.0, 3.0/1.5/", "\"at\" must have two numbers"},
        {"s/\"vec3\"/\"vec\"/", "\"at\" names no kind"},
        {"s/00ff/0g/", "\"scroll\" must be pairs"},
        {"s/{\"count\": 2, /{/", "\"shelves\" has an element"},
        {"s/\\[\\[3, 2.0]]/[3]/", "\"prices\" has an entry"},
        {"s/\"tombstone\"/\"tombstne\"/", "tombstne"},
        {"s/\"history\": \"01/\"history\": \"/", "history is damaged"},
        {"s/\"batonWorld\": 1/\"batonWorld\": 2/", "too new"},
        {"s/\"batonWorld\": 1/&.0/", "\"batonWorld\" must be 1"},
        {"s/\"version\": 1/\"version\": 0/", "\"version\" is out of range"},
        {"s/\"clockUs\": /&-/", "\"clockUs\" is negative"},
        {"s/baton.record/other/", "baton.record"},
        {"1,$d", "bad.json:"}};
    play("a");
    printed("export a a.json");
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        run(0, "sed '%s' a.json > bad.json", edits[i][0]);
        assert_refused(1, "import a bad.json", edits[i][1]);
    }
    assert_string_equal(printed("export a"), read_file("a.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(worlds_are_made_listed_renamed_and_deleted),
        scratch_test(a_running_server_is_backed_up_and_is_never_replaced),
        scratch_test(an_export_is_readable_and_comes_back_the_same),
        scratch_test(a_record_that_is_added_gets_an_id_that_has_never_meant_another),
        scratch_test(a_bad_edit_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
