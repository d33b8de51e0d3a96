/* Stores that fail, and loads that must refuse. Those that need a disk use SQLite itself. */
#define _XOPEN_SOURCE 700

#include "homestead.h"
#include "store/stored_record.h"
#include "support/files.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#ifndef _WIN32
#include <sys/resource.h>
#endif

typedef struct disk {
    char folder[256], file[288];
    baton_store_provider *provider;
    homestead *home;
    settler *ann;
} disk;

/* Ann hosts a world on it, in which it is day 1. */
static disk open_disk(void) {
    disk self = {.home = homestead_open(1)};
    make_temporary_folder(self.folder, sizeof self.folder, "baton-store");
    (void)snprintf(self.file, sizeof self.file, "%s/home.db", self.folder);
    assert_ok(baton_sqlite_provider_create(self.folder, &self.provider));
    self.ann = add_settler(self.home);
    self.ann->store_config.provider = self.provider;
    assert_ok(start_hosting(self.ann));
    for (int i = 0; i < 300; i++) stir(self.ann);
    set_int_at(self.ann, BATON_SHARED, self.home->days, 1);
    assert_int_equal(commit(self.ann), BATON_OUTCOME_CONFIRMED);
    return self;
}

static void close_disk(disk *self) {
    homestead_close(self->home);
    assert_ok(self->provider->remove(self->provider->context, "home"));
    baton_store_provider_destroy(self->provider);
    assert_int_equal(rmdir(self->folder), 0);
}

static sqlite3 *run_sql(const disk *self, const char *sql) {
    sqlite3 *file;
    assert_int_equal(sqlite3_open(self->file, &file), SQLITE_OK);
    assert_int_equal(sqlite3_exec(file, sql, NULL, NULL, NULL), SQLITE_OK);
    return file;
}

static uint64_t hash_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    uint64_t hash = 0;
    char block[4096];
    for (size_t got; (got = fread(block, 1, sizeof block, file));) hash = XXH64(block, got, hash);
    assert_int_equal(fclose(file), 0);
    return hash;
}

static void assert_refused(const disk *self, baton_result result, const char *words) {
    uint64_t hash = hash_file(self->file);
    assert_fails(start_hosting(self->ann), result, words);
    assert_int_equal(baton_store_flush(self->ann->store), BATON_OK);
    kill_settler(self->ann);
    assert_int_equal(hash_file(self->file), hash);
}

static void assert_day_after_a_crash(settler *self, int64_t day) {
    assert_ok(start_hosting(self));
    assert_int_equal(int_at(self, BATON_SHARED, self->home->days), day);
}

#ifndef _WIN32
static void limit_files(rlim_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

TEST(a_full_disk_leaves_the_old_save_whole_and_the_changes_wait_for_room) {
    disk self = open_disk();
    settler *ann = self.ann;
    baton_world_stamp before = {.size = sizeof before};
    baton_world_stamp after = before;
    assert_ok(baton_describe_saved_world(self.provider, "home", &before));
    for (int i = 0; i < 2000; i++) assert_ok(baton_spawn(world_at(ann), self.home->chest, 0, NULL));
    limit_files(150000);
    baton_outcome outcome = commit(ann);
    set_int_at(ann, BATON_SHARED, self.home->days, 2);
    pass_ms(self.home, 2000);
    limit_files(RLIM_INFINITY);
    assert_int_equal(outcome, BATON_OUTCOME_UNKNOWN);
    assert_int_equal(ann->events[BATON_EVENT_SAVE_FAILED], 1);
    assert_contains(saving_at(ann).failure, "world \"home\" could not be saved");
    assert_ok(baton_check_saved_world(self.provider, "home"));
    assert_ok(baton_describe_saved_world(self.provider, "home", &after));
    assert_int_equal(after.revision, before.revision);

    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    assert_string_equal(saving_at(ann).failure, "");
    uint64_t checksum = baton_world_checksum(world_at(ann));
    assert_day_after_a_crash(ann, 2);
    assert_int_equal(baton_world_checksum(world_at(ann)), checksum);
    close_disk(&self);
}
#endif

TEST(a_commit_waits_out_another_program_that_holds_the_database) {
    disk self = open_disk();
    settler *ann = self.ann;
    sqlite3 *other = run_sql(&self, "BEGIN IMMEDIATE");
    set_int_at(ann, BATON_SHARED, self.home->days, 2);
    assert_ok(baton_commit(ann->session, NULL));
    size_t ticks = ann->events[BATON_EVENT_TICK];
    pass_ms(self.home, 1500);
    assert_in_range(ann->events[BATON_EVENT_TICK] - ticks, 88, 92);
    assert_int_equal(ann->events[BATON_EVENT_REPLY], 1);
    assert_int_equal(ann->last[BATON_EVENT_SAVE_FAILED].number, BATON_ERROR_UNAVAILABLE);
    sqlite3_close(other);
    pass_ms(self.home, 600);
    assert_int_equal(ann->events[BATON_EVENT_REPLY], 2);
    assert_int_equal(ann->last[BATON_EVENT_REPLY].outcome, BATON_OUTCOME_CONFIRMED);
    assert_day_after_a_crash(ann, 2);
    close_disk(&self);
}

TEST(a_file_that_is_moved_away_fails_commits_until_it_is_back) {
    disk self = open_disk();
    char away[sizeof self.file + 8];
    (void)snprintf(away, sizeof away, "%s.away", self.file);
#ifdef _WIN32
    assert_int_not_equal(rename(self.file, away), 0);
#else
    assert_int_equal(rename(self.file, away), 0);
    assert_int_equal(commit(self.ann), BATON_OUTCOME_UNKNOWN);
    assert_int_equal(rename(away, self.file), 0);
#endif
    assert_int_equal(commit(self.ann), BATON_OUTCOME_CONFIRMED);
    close_disk(&self);
}

TEST(missing_unavailable_damaged_and_too_new_are_four_answers) {
    disk self = open_disk();
    settler *bob = add_settler(self.home);
    bob->store_config.provider = self.provider;
    assert_fails(start_hosting(bob), BATON_ERROR_UNAVAILABLE,
                 "\"home\" is unavailable: it is in use");
    bob->store_config.world = "away";
    bob->store_config.must_exist = 1;
    assert_fails(start_hosting(bob), BATON_ERROR_NOT_FOUND, "\"away\" is missing");
    assert_ok(quit(self.ann));

    sqlite3_close(run_sql(&self, "PRAGMA user_version = 2"));
    assert_refused(&self, BATON_ERROR_TOO_NEW, "is too new");
    sqlite3_close(run_sql(&self, "PRAGMA user_version = 1"));
    assert_day_after_a_crash(self.ann, 1);
    assert_ok(quit(self.ann));
    cut_file(self.file, 100);
    assert_refused(&self, BATON_ERROR_DATA, "is damaged");
    close_disk(&self);
}

TEST(every_kind_of_damage_is_refused_and_left_as_it_is) {
    static const char *const harms[][2] = {
        {"UPDATE records SET data = substr(data, 2) WHERE id = 1", "record 1 fails its checksum"},
        {"UPDATE records SET id = id + 1 WHERE id = (SELECT max(id) FROM records)", "checksum"},
        {"DELETE FROM records WHERE id = (SELECT max(id) FROM records)", "and should have"},
        {"DELETE FROM records WHERE id = 0", "no head"},
        {"DROP TABLE records", "no such table"},
        {"PRAGMA application_id = 7", "not a saved world"}};
    for (size_t i = 0; i < sizeof harms / sizeof *harms; i++) {
        disk self = open_disk();
        assert_ok(quit(self.ann));
        sqlite3_close(run_sql(&self, harms[i][0]));
        assert_refused(&self, BATON_ERROR_DATA, harms[i][1]);
        assert_fails(baton_check_saved_world(self.provider, "home"), BATON_ERROR_DATA, harms[i][1]);
        for (int bytes = 6000; i == 0 && bytes >= 0; bytes -= 3000) {
            cut_file(self.file, (size_t)bytes);
            assert_refused(&self, BATON_ERROR_DATA, "is damaged");
        }
        close_disk(&self);
    }
}

static settler *in_a_cellar(void) {
    homestead *home = homestead_open(1);
    settle_party(home, 1);
    return home->settlers;
}

TEST(an_older_build_refuses_a_newer_save_and_changes_nothing) {
    settler *ann = in_a_cellar();
    ann->store_config.version = 3;
    assert_ok(start_hosting(ann));
    commit(ann);
    assert_non_null(cellar_find(&ann->cellar, "home.v1-"));
    size_t writes = ann->cellar.writes;
    ann->store_config.version = 2;
    assert_fails(start_hosting(ann), BATON_ERROR_TOO_NEW, "version 3 of the game, and this is 2");

    uint8_t bytes[16];
    bt_writer later = bt_writer_over(bytes, sizeof bytes);
    bt_write_u8(&later, 2);
    bt_stored_record_end(&later, 0, BATON_SHARED);
    cellar_put(cellar_find(&ann->cellar, "home"), &(baton_store_record){1, bytes, later.length});
    ann->store_config.version = 3;
    assert_fails(start_hosting(ann), BATON_ERROR_TOO_NEW, "format 2");
    assert_int_equal(ann->cellar.writes, writes);
    homestead_close(ann->home);
}

TEST(a_migration_that_cannot_be_written_leaves_the_old_version_whole) {
    settler *ann = in_a_cellar();
    const baton_migration drop = {.version = 2, .path = "shared.days"};
    set_int_at(ann, BATON_SHARED, ann->home->days, 9);
    assert_ok(quit(ann));
    baton_store_config first = ann->store_config;
    ann->store_config.version = 2;
    ann->store_config.migrations = &drop;
    ann->store_config.migration_count = 1;
    ann->cellar.write_failure = BATON_ERROR_SYSTEM;
    assert_day_after_a_crash(ann, 0);
    assert_int_equal(commit(ann), BATON_OUTCOME_UNKNOWN);
    assert_int_equal(ann->last[BATON_EVENT_LOADED].number, 1);
    ann->store_config = first;
    assert_day_after_a_crash(ann, 9);
    homestead_close(ann->home);
}

TEST(an_unreadable_store_is_never_taken_for_a_new_world) {
    settler *ann = in_a_cellar();
    size_t writes = ann->cellar.writes;
    ann->cellar.read_failure = BATON_ERROR_UNAVAILABLE;
    assert_fails(start_hosting(ann), BATON_ERROR_UNAVAILABLE, "is unavailable");
    assert_null(ann->session);
    assert_int_equal(ann->cellar.writes, writes);
    homestead_close(ann->home);
}

TEST(a_quit_whose_flush_failed_is_reported_and_can_be_flushed_again) {
    settler *ann = in_a_cellar();
    ann->cellar.write_failure = BATON_ERROR_UNAVAILABLE;
    uint64_t began_us = baton_sim_now_us(ann->home->sim);
    assert_int_equal(commit(ann), BATON_OUTCOME_UNKNOWN);
    assert_in_range(baton_sim_now_us(ann->home->sim) - began_us, 10000000, 11000000);
    set_int_at(ann, BATON_SHARED, ann->home->days, 4);
    assert_fails(quit(ann), BATON_ERROR_UNAVAILABLE, "the cellar is full");
    ann->cellar.write_failure = BATON_OK;
    assert_ok(baton_store_flush(ann->store));
    assert_day_after_a_crash(ann, 4);
    homestead_close(ann->home);
}

TEST(writes_that_fail_at_random_never_tear_a_save_or_lose_a_commit) {
    settler *ann = in_a_cellar();
    for (int round = 0; round < 150; round++) {
        for (int i = 0; i < 6; i++) stir(ann);
        bool fails = baton_random_below(&ann->home->random, 2);
        ann->cellar.write_failure = fails ? BATON_ERROR_SYSTEM : BATON_OK;
        assert_int_equal(commit(ann), fails ? BATON_OUTCOME_UNKNOWN : BATON_OUTCOME_CONFIRMED);
        assert_ok(baton_check_saved_world(&ann->cellar.provider, "home"));
        if (fails || round % 5) continue;
        uint64_t checksum = baton_world_checksum(world_at(ann));
        assert_ok(start_hosting(ann));
        assert_int_equal(baton_world_checksum(world_at(ann)), checksum);
    }
    homestead_close(ann->home);
}

TEST(bad_settings_are_named) {
    settler *ann = in_a_cellar();
    static const char *const names[] = {"", "../up", "a/b", ".hidden", "-flag", "dot.", "tab\t"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_fails(baton_check_world_name(names[i]), BATON_ERROR_ARGUMENT, "name");
    }
    static const baton_migration wrong[] = {{.version = 2},
                                            {.version = 2, .path = "a..b"},
                                            {.version = 2, .path = "a.b.c.d"},
                                            {.version = 2, .path = "a", .rename = "b.c"},
                                            {.version = 2, .path = "player"},
                                            {.version = 3, .path = "a"},
                                            {.version = 1, .path = "a"}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_fails(baton_check_migrations(&wrong[i], 1, 2), BATON_ERROR_ARGUMENT, "migration 1");
    }
    baton_session *second;
    assert_fails(baton_play_offline(&ann->config, &second), BATON_ERROR_ARGUMENT,
                 "has had a session");
    ann->cellar.provider.copy = NULL;
    assert_fails(start_hosting(ann), BATON_ERROR_ARGUMENT, "every function");
    homestead_close(ann->home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
#ifndef _WIN32
        cmocka_unit_test(a_full_disk_leaves_the_old_save_whole_and_the_changes_wait_for_room),
#endif
        cmocka_unit_test(a_commit_waits_out_another_program_that_holds_the_database),
        cmocka_unit_test(a_file_that_is_moved_away_fails_commits_until_it_is_back),
        cmocka_unit_test(missing_unavailable_damaged_and_too_new_are_four_answers),
        cmocka_unit_test(every_kind_of_damage_is_refused_and_left_as_it_is),
        cmocka_unit_test(an_older_build_refuses_a_newer_save_and_changes_nothing),
        cmocka_unit_test(a_migration_that_cannot_be_written_leaves_the_old_version_whole),
        cmocka_unit_test(an_unreadable_store_is_never_taken_for_a_new_world),
        cmocka_unit_test(a_quit_whose_flush_failed_is_reported_and_can_be_flushed_again),
        cmocka_unit_test(writes_that_fail_at_random_never_tear_a_save_or_lose_a_commit),
        cmocka_unit_test(bad_settings_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
