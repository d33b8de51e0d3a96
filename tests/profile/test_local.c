/* A profile on one machine: its file, and what becomes of one that cannot be read. */
#define _POSIX_C_SOURCE 200809L

#include "device.h"
#include "support/counting_allocator.h"
#include "support/files.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/wait.h>
#endif

#define FILE_PATH "a/player.profile"

static device played(void) {
    device pc = device_at("a", NULL);
    assert_ok(launch(&pc));
    set_value(&pc, BEST, 7);
    set_value(&pc, TITLE, 3);
    add_hat(&pc, 1);
    close_game(&pc);
    return pc;
}

TEST(changes_are_written_once_a_second_and_only_if_there_are_any) {
    device pc = device_at("deep/a", NULL);
    assert_ok(launch(&pc));
    for (uint64_t ms = 0; ms <= 5000; ms += 10) {
        if (ms >= 1500 && ms < 3500) set_value(&pc, BEST, (int64_t)ms);
        assert_ok(baton_profile_update(pc.profile, ms * 1000));
    }
    assert_int_equal(status_of(&pc).writes, 3);
    assert_ok(launch(&pc));
    assert_int_equal(value_of(&pc, BEST), 3490);
    assert_int_equal(value_of(&pc, COINS), 100);
    device second = device_at("deep/a", NULL);
    assert_fails(launch(&second), BATON_ERROR_UNAVAILABLE, "in use");
    crash(&second);
    crash(&pc);
}

TEST(a_retyped_variable_loses_only_itself_and_the_load_says_which) {
    device pc = played();
    pc.title_kind = BATON_KIND_STRING;
    assert_ok(launch(&pc));
    baton_profile_news news;
    assert_true(baton_profile_poll(pc.profile, &news));
    assert_string_equal(news.name, "title");
    assert_contains(news.text, "\"title\" was not loaded: it was saved as int, and is now string");
    assert_int_equal(value_of(&pc, BEST), 7);
    assert_int_equal(value_of(&pc, HATS), 1);
    assert_ok(baton_set_string(baton_profile_world(pc.profile), BATON_SHARED, TITLE, "Sir"));
    close_game(&pc);
    pc.title_kind = BATON_KIND_INT;
    assert_ok(launch(&pc));
    assert_string_equal(news_of(&pc), "u title;");
    assert_ok(baton_profile_swap_kept(pc.profile, TITLE));
    assert_int_equal(value_of(&pc, TITLE), 3);
    crash(&pc);
}

static void put_bytes(const char *bytes, size_t length) {
    FILE *file = fopen(FILE_PATH, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

/* Emptied, cut short, and altered. */
TEST(an_unreadable_file_is_kept_unaltered_and_spoils_one_launch) {
    for (int damage = 0; damage < 3; damage++) {
        device pc = played();
        char *bytes = read_file(FILE_PATH);
        size_t length = damage == 0 ? 0 : file_bytes(FILE_PATH) - (damage == 1);
        if (damage == 2) bytes[length / 2] ^= 1;
        put_bytes(bytes, length);
        assert_ok(launch(&pc));
        assert_string_equal(news_of(&pc), "q ;");
        assert_int_equal(value_of(&pc, BEST), 0);
        assert_ok(launch(&pc));
        assert_string_equal(news_of(&pc), "");
        crash(&pc);
        const char *kept = only_file_in("a/quarantine");
        assert_int_equal(file_bytes(kept), length);
        assert_memory_equal(read_file(kept), bytes, length);
        remove_tree("a");
    }
}

TEST(if_it_cannot_be_kept_nothing_more_is_written) {
    device pc = played();
    put_file(FILE_PATH, "w", "junk");
    put_file("a/quarantine", "w", "in the way");
    assert_ok(launch(&pc));
    assert_ok(baton_profile_tag(pc.profile, "wizard"));
    assert_string_equal(news_of(&pc), "f ;U hat;");
    assert_fails(baton_profile_flush(pc.profile), BATON_ERROR_DENIED, "could not be kept");
    assert_string_equal(read_file(FILE_PATH), "junk");
    crash(&pc);
}

TEST(a_file_that_is_only_out_of_reach_or_too_new_is_left_alone) {
    /* Format 2 with no body, and its checksum. */
    device pc = played();
    put_bytes("BTNP\002\166\341\126\167\074\117\114\032", 13);
    assert_fails(launch(&pc), BATON_ERROR_TOO_NEW, "Nothing was changed");
    remove_tree(FILE_PATH);
#ifdef _WIN32
    make_folder(FILE_PATH);
#else
    assert_int_equal(symlink("/nowhere/at/all", FILE_PATH), 0);
#endif
    assert_fails(launch(&pc), BATON_ERROR_UNAVAILABLE, "cannot read");
    assert_false(exists("a/quarantine"));
    crash(&pc);
}

TEST(a_failed_write_is_told_once_leaves_the_old_file_and_is_tried_again) {
    device pc = played();
    assert_ok(launch(&pc));
    make_folder(FILE_PATH ".new");
    set_value(&pc, BEST, 8);
    assert_fails(baton_profile_flush(pc.profile), BATON_ERROR_SYSTEM, "could not be saved");
    assert_ok(baton_profile_update(pc.profile, 1000000));
    assert_string_equal(news_of(&pc), "s ;");
    assert_int_equal(rmdir(FILE_PATH ".new"), 0);
    assert_ok(baton_profile_update(pc.profile, 2000000));
    assert_true(status_of(&pc).saved);
    assert_ok(launch(&pc));
    assert_int_equal(value_of(&pc, BEST), 8);
    crash(&pc);
}

#ifndef _WIN32
static void write_for_ever(int pipe_end) {
    device pc = device_at("a", NULL);
    pc.config.no_thread = 0;
    assert_ok(launch(&pc));
    for (int64_t count = value_of(&pc, BEST) + 1;; count++) {
        set_value(&pc, BEST, count);
        set_value(&pc, TITLE, -count);
        if (baton_profile_flush(pc.profile) || write(pipe_end, &count, sizeof count) < 0) _exit(1);
    }
}

TEST(a_kill_during_a_write_leaves_a_whole_profile) {
    for (int round = 1; round <= 8; round++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        pid_t writer = fork();
        if (writer == 0) write_for_ever(ends[1]);
        close(ends[1]);
        int64_t flushed = 0;
        for (int seen = 1; read(ends[0], &flushed, sizeof flushed) > 0; seen++) {
            if (seen == round) kill(writer, SIGKILL);
        }
        close(ends[0]);
        waitpid(writer, NULL, 0);
        device pc = device_at("a", NULL);
        assert_ok(launch(&pc));
        assert_true(flushed > 0 && value_of(&pc, BEST) >= flushed);
        assert_int_equal(value_of(&pc, TITLE), -value_of(&pc, BEST));
        crash(&pc);
    }
}
#endif

TEST(each_allocation_may_be_refused_and_loses_nothing_that_was_saved) {
    counting_allocator counter;
    for (size_t refuse_at = 1;; refuse_at++) {
        clear_sky();
        char folder[32];
        snprintf(folder, sizeof folder, "a%zu", refuse_at);
        device pc = device_at(folder, &cloud.provider);
        assert_ok(launch(&pc));
        set_value(&pc, COINS, 150);
        add_hat(&pc, 1);
        assert_ok(baton_profile_save(pc.profile));
        crash(&pc);
        counting_allocator_start(&counter);
        counter.refuse_at = refuse_at;
        pc.config.allocator = &counter.allocator;
        if (launch(&pc) == BATON_OK && baton_profile_record(pc.profile, "kill", 10) == BATON_OK) {
            news_of(&pc);
            (void)baton_profile_flush(pc.profile);
        }
        crash(&pc);
        assert_int_equal(counter.live, 0);
        pc.config.allocator = NULL;
        assert_ok(launch(&pc));
        assert_int_equal(value_of(&pc, COINS), 150);
        assert_int_equal(value_of(&pc, HATS), 1);
        crash(&pc);
        if (counter.calls < refuse_at) break;
    }
}

enum {
    ALBUMS = 4,
    ALBUM_BYTES = BATON_MAX_PROFILE_BYTES / ALBUMS
};

static baton_profile *open_albums(void) {
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    for (int i = 0; i < ALBUMS; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        baton_field_config album = {sizeof album, name, BATON_KIND_BYTES,
                                    .lifetime = BATON_LIFETIME_PERMANENT, .max_bytes = ALBUM_BYTES};
        assert_ok(baton_schema_add_field(schema, BATON_TYPE_SHARED, &album, NULL));
    }
    baton_profile_config config = device_at("a", NULL).config;
    config.schema = schema;
    baton_profile *profile;
    assert_ok(baton_profile_create(&config, &profile));
    baton_schema_destroy(schema);
    assert_ok(baton_profile_load(profile));
    return profile;
}

TEST(a_profile_past_64_mib_is_not_written_over_the_last_and_is_saved_once_it_shrinks) {
    baton_profile *profile = open_albums();
    baton_world *world = baton_profile_world(profile);
    assert_ok(baton_set_bytes(world, BATON_SHARED, 1, "small", 5));
    assert_ok(baton_profile_flush(profile));
    size_t saved_bytes = file_bytes(FILE_PATH);
    void *album = calloc(1, ALBUM_BYTES);
    assert_non_null(album);
    for (baton_field each = 1; each <= ALBUMS; each++) {
        assert_ok(baton_set_bytes(world, BATON_SHARED, each, album, ALBUM_BYTES));
    }
    free(album);
    assert_fails(baton_profile_flush(profile), BATON_ERROR_LIMIT, "its limit is 67108864");
    assert_int_equal(file_bytes(FILE_PATH), saved_bytes);
    baton_profile_news news;
    assert_true(baton_profile_poll(profile, &news));
    assert_int_equal(news.kind, BATON_PROFILE_SAVE_FAILED);

    for (baton_field each = 1; each <= ALBUMS; each++) {
        assert_ok(baton_set_bytes(world, BATON_SHARED, each, "smaller", 7));
    }
    assert_ok(baton_profile_flush(profile));
    assert_in_range(file_bytes(FILE_PATH), saved_bytes + 1, saved_bytes + 100);
    baton_profile_destroy(profile);
}

TEST(a_file_past_64_mib_is_put_aside_whole) {
    device pc = played();
    cut_file(FILE_PATH, BATON_MAX_PROFILE_BYTES + 1);
    assert_ok(launch(&pc));
    baton_profile_news news;
    assert_true(baton_profile_poll(pc.profile, &news));
    assert_int_equal(news.kind, BATON_PROFILE_QUARANTINED);
    assert_contains(news.text, "it is too large");
    assert_int_equal(file_bytes(only_file_in("a/quarantine")), BATON_MAX_PROFILE_BYTES + 1);
    assert_int_equal(value_of(&pc, BEST), 0);
    crash(&pc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(changes_are_written_once_a_second_and_only_if_there_are_any),
        scratch_test(a_retyped_variable_loses_only_itself_and_the_load_says_which),
        scratch_test(an_unreadable_file_is_kept_unaltered_and_spoils_one_launch),
        scratch_test(if_it_cannot_be_kept_nothing_more_is_written),
        scratch_test(a_file_that_is_only_out_of_reach_or_too_new_is_left_alone),
        scratch_test(a_failed_write_is_told_once_leaves_the_old_file_and_is_tried_again),
#ifndef _WIN32
        scratch_test(a_kill_during_a_write_leaves_a_whole_profile),
#endif
        scratch_test(each_allocation_may_be_refused_and_loses_nothing_that_was_saved),
        scratch_test(
            a_profile_past_64_mib_is_not_written_over_the_last_and_is_saved_once_it_shrinks),
        scratch_test(a_file_past_64_mib_is_put_aside_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
