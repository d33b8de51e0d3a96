/* What is saved once a fault has passed, and what a flush says while it has not. */
#include "homestead.h"
#include "support/files.h"

#include <baton/archive.h>

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static baton_result (*write_to_cellar)(void *world, const baton_store_batch *batch);
static size_t refusals_left;

static baton_result write_when_free(void *world, const baton_store_batch *batch) {
    if (!refusals_left) return write_to_cellar(world, batch);
    refusals_left--;
    return baton_fail(BATON_ERROR_UNAVAILABLE, "the cellar is busy.");
}

static void assert_day_after_a_crash(settler *self, int64_t day) {
    assert_ok(start_hosting(self));
    assert_int_equal(int_at(self, BATON_SHARED, self->home->days), day);
}

static void host_and_flush(settler *self) {
    assert_ok(start_hosting(self));
    pass_ms(self->home, 100);
    assert_ok(baton_store_flush(self->store));
}

TEST(a_flush_waits_for_a_busy_store_but_no_longer_than_its_patience) {
    settler *ann = add_settler(homestead_open(1));
    write_to_cellar = ann->cellar.provider.write;
    ann->cellar.provider.write = write_when_free;
    ann->store_config.no_thread = 0;
    ann->store_config.patience_ms = 3600000;
    host_and_flush(ann);
    refusals_left = 1;
    set_int_at(ann, BATON_SHARED, ann->home->days, 2);
    assert_ok(baton_store_flush(ann->store));
    assert_int_equal(refusals_left, 0);

    ann->store_config.patience_ms = 1;
    host_and_flush(ann);
    refusals_left = SIZE_MAX;
    set_int_at(ann, BATON_SHARED, ann->home->days, 3);
    assert_fails(baton_store_flush(ann->store), BATON_ERROR_UNAVAILABLE, "the cellar is busy");
    assert_day_after_a_crash(ann, 2);
    homestead_close(ann->home);
}

static void *resize_unless_starved(void *context, void *block, size_t bytes) {
    if (bytes) return *(const bool *)context ? NULL : realloc(block, bytes);
    free(block);
    return NULL;
}

TEST(a_quit_with_no_memory_for_its_last_save_says_so_and_leaves_the_one_before) {
    bool starved = false;
    baton_allocator allocator = {&starved, resize_unless_starved};
    settler *ann = add_settler(homestead_open(2));
    ann->store_config.allocator = &allocator;
    assert_ok(start_hosting(ann));
    set_int_at(ann, BATON_SHARED, ann->home->days, 1);
    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    set_int_at(ann, BATON_SHARED, ann->home->days, 2);
    for (int i = 0; i < 500; i++) assert_ok(baton_spawn(world_at(ann), ann->home->chest, 0, NULL));
    starved = true;
    assert_fails(quit(ann), BATON_ERROR_MEMORY, "the last of the play was not saved");
    starved = false;
    assert_day_after_a_crash(ann, 1);
    homestead_close(ann->home);
}

TEST(a_logout_is_still_reported_when_the_save_has_to_start_over) {
    homestead *home = homestead_open(3);
    settle_party(home, 3);
    settler *ann = home->settlers;
    baton_player bob = baton_me(home->settlers[1].session);
    set_int_at(ann, bob, home->purse, 9);
    ann->cellar.write_failure = BATON_ERROR_STATE;
    assert_ok(quit(&home->settlers[1]));
    pass_ms(home, 2000);
    assert_int_equal(ann->events[BATON_EVENT_SAVE_FAILED], 1);
    assert_int_equal(ann->events[BATON_EVENT_PLAYER_SAVED], 0);

    ann->cellar.write_failure = BATON_OK;
    pass_ms(home, 2000);
    assert_int_equal(ann->events[BATON_EVENT_PLAYER_SAVED], 1);
    assert_int_equal(ann->last[BATON_EVENT_PLAYER_SAVED].player, bob);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, bob, home->purse), 9);
    homestead_close(home);
}

TEST(a_successor_whose_own_copy_is_damaged_leaves_it_and_saves_beside_it) {
    static const baton_store_record junk = {0, "junk", 4};
    homestead *home = homestead_open(5);
    settler *ann = add_settler(home);
    settler *bob = add_settler(home);
    cellar_world *damaged = cellar_add(&bob->cellar, "home", NULL);
    cellar_put(damaged, &junk);
    settle_party(home, 2);
    set_int_at(ann, BATON_SHARED, home->days, 6);
    assert_ok(quit(ann));
    assert_int_equal(commit(bob), BATON_OUTCOME_CONFIRMED);
    assert_int_equal(bob->last[BATON_EVENT_OTHER_COPY].number, BATON_COPY_UNREADABLE);
    assert_int_equal(damaged->count, 1);
    assert_memory_equal(damaged->records->data, junk.data, junk.length);
    bob->store_config.world = cellar_find(&bob->cellar, "home.side-")->name;
    assert_day_after_a_crash(bob, 6);
    homestead_close(home);
}

/* Windows neither copies nor renames a file that is open. */
#ifndef _WIN32
typedef struct path {
    char is[320];
} path;

static path file_in(const char *folder, const char *name) {
    path made;
    (void)snprintf(made.is, sizeof made.is, "%s/%s", folder, name);
    return made;
}

/* The files of a world that is open are what a kill would leave. */
TEST(a_world_renamed_after_a_kill_keeps_the_commits_in_its_log_even_under_a_reader) {
    for (int is_read = 0; is_read < 2; is_read++) {
        char folder[256];
        baton_store_provider *provider;
        make_temporary_folder(folder, sizeof folder, "baton-store");
        assert_ok(baton_sqlite_provider_create(folder, &provider));
        settler *ann = add_settler(homestead_open(4));
        ann->store_config.provider = provider;
        host_and_flush(ann);
        set_int_at(ann, BATON_SHARED, ann->home->days, 5);
        assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
        copy_file(file_in(folder, "home.db").is, file_in(folder, "killed.db").is);
        copy_file(file_in(folder, "home.db-wal").is, file_in(folder, "killed.db-wal").is);
        assert_true(file_bytes(file_in(folder, "killed.db-wal").is) > 0);

        sqlite3 *reader = NULL;
        if (is_read) {
            assert_int_equal(sqlite3_open_v2(file_in(folder, "killed.db").is, &reader,
                                             SQLITE_OPEN_READONLY, NULL),
                             SQLITE_OK);
            assert_int_equal(
                sqlite3_exec(reader, "BEGIN; SELECT id FROM records", NULL, NULL, NULL), SQLITE_OK);
        }
        assert_ok(baton_rename_saved_world(provider, "killed", "rescued"));
        sqlite3_close(reader);
        assert_fails(baton_check_saved_world(provider, "killed"), BATON_ERROR_NOT_FOUND, "missing");
        ann->store_config.world = "rescued";
        assert_day_after_a_crash(ann, 5);
        homestead_close(ann->home);
        baton_store_provider_destroy(provider);
        remove_tree(folder);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flush_waits_for_a_busy_store_but_no_longer_than_its_patience),
        cmocka_unit_test(a_quit_with_no_memory_for_its_last_save_says_so_and_leaves_the_one_before),
        cmocka_unit_test(a_logout_is_still_reported_when_the_save_has_to_start_over),
        cmocka_unit_test(a_successor_whose_own_copy_is_damaged_leaves_it_and_saves_beside_it),
#ifndef _WIN32
        cmocka_unit_test(
            a_world_renamed_after_a_kill_keeps_the_commits_in_its_log_even_under_a_reader),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
