/* What store_provider.h promises, held against SQLite and against PostgreSQL. */
#define _POSIX_C_SOURCE 200809L

#include "cli/scratch.h"
#include "cluster.h"
#include "shelf.h"
#include "store/homestead.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static baton_result count_name(void *context, const char *name) {
    *(size_t *)context += strlen(name);
    return BATON_OK;
}

static size_t bytes_of_names(void) {
    size_t bytes = 0;
    assert_ok(shelf->list(shelf->context, count_name, &bytes));
    return bytes;
}

static void make(const char *name, const char *records) {
    void *world = hold(name, BATON_STORE_CREATE, 0);
    assert_ok(put(world, 0, records));
    shelf->close(world);
}

TEST(a_missing_world_is_not_found_and_is_not_made) {
    for (size_t others = 0; others < 2; others++) {
        assert_int_equal(try_open("w", BATON_STORE_READ, 0), BATON_ERROR_NOT_FOUND);
        assert_int_equal(try_open("w", BATON_STORE_WRITE, 0), BATON_ERROR_NOT_FOUND);
        assert_int_equal(shelf->remove(shelf->context, "w"), BATON_ERROR_NOT_FOUND);
        assert_int_equal(shelf->rename(shelf->context, "w", "v"), BATON_ERROR_NOT_FOUND);
        assert_int_equal(bytes_of_names(), others);
        make("x", "1=a");
    }
}

TEST(batches_add_change_delete_and_replace) {
    void *world = hold("w", BATON_STORE_CREATE, 0);
    make("neighbour", "1=n 7=n");
    assert_string_equal(contents(world, 0, UINT64_MAX), "");
    assert_ok(put(world, 0, "0=h 1=a 2=b 3=c"));
    assert_ok(put(world, 0, "2=x 2=y 3= 9= 4=d 4= 5= 5=e"));
    assert_ok(put(world, 0, ""));
    assert_string_equal(contents_of("w"), "0=h 1=a 2=y 5=e");
    assert_string_equal(contents(world, 1, 2), "1=a 2=y");
    assert_ok(put(world, 0, "!7=z"));
    shelf->close(world);
    assert_string_equal(contents_of("w"), "7=z");
    assert_string_equal(contents_of("neighbour"), "1=n 7=n");
}

static baton_result add_up(void *context, const baton_store_record *record) {
    uint64_t sum = record->id;
    for (size_t i = 0; i < record->length; i++) sum = sum * 31 + ((const uint8_t *)record->data)[i];
    *(uint64_t *)context += sum;
    return BATON_OK;
}

static baton_result give_up(void *context, const baton_store_record *record) {
    (void)record;
    ++*(int *)context;
    return baton_fail(BATON_ERROR_LIMIT, "enough.");
}

TEST(any_bytes_under_any_id_come_back_and_a_visitor_can_stop) {
    enum {
        COUNT = 9000,
        LARGE = 3 << 20
    };
    static baton_store_record records[COUNT];
    static uint8_t bytes[LARGE];
    baton_random random;
    baton_random_seed(&random, 1);
    for (size_t i = 0; i < LARGE; i++) bytes[i] = (uint8_t)baton_random_below(&random, 256);
    uint64_t written = 0;
    for (size_t i = 0; i < COUNT; i++) {
        records[i] = (baton_store_record){INT64_MAX - i * 1000003, bytes + i, 1 + i % 200};
        if (i == 5000) records[i] = (baton_store_record){i, bytes, LARGE};
        add_up(&written, &records[i]);
    }
    void *world = hold("w", BATON_STORE_CREATE, 0);
    assert_ok(shelf->write(world, &(baton_store_batch){.records = records, .count = COUNT}));
    int visits = 0;
    assert_fails(shelf->read(world, 0, UINT64_MAX, give_up, &visits), BATON_ERROR_LIMIT, "enough");
    assert_int_equal(visits, 1);
    uint64_t found = 0;
    assert_ok(shelf->read(world, 0, UINT64_MAX, add_up, &found));
    assert_int_equal(found, written);
    shelf->close(world);
}

TEST(a_world_has_one_holder_and_any_number_of_readers) {
    void *world = hold("w", BATON_STORE_CREATE, 0);
    assert_ok(put(world, 0, "1=a"));
    assert_fails(try_open("w", BATON_STORE_WRITE, 0), BATON_ERROR_UNAVAILABLE, "in use");
    assert_int_equal(try_open("w", BATON_STORE_CREATE, 0), BATON_ERROR_UNAVAILABLE);
    assert_int_equal(shelf->remove(shelf->context, "w"), BATON_ERROR_UNAVAILABLE);
    assert_int_equal(shelf->rename(shelf->context, "w", "v"), BATON_ERROR_UNAVAILABLE);
    void *reader = hold("w", BATON_STORE_READ, 0);
    assert_int_equal(put(reader, 0, "1=r"), BATON_ERROR_STATE);
    assert_ok(put(world, 0, "2=b"));
    assert_string_equal(contents(reader, 0, UINT64_MAX), "1=a 2=b");
    shelf->close(reader);
    shelf->close(world);
    assert_ok(try_open("w", BATON_STORE_WRITE, 0));
}

TEST(copies_and_renames_never_take_a_name_that_is_in_use) {
    static const char odd[] = "O'Hara's; DROP TABLE x -- 100% \xC3\xA9";
    make("taken", "1=t");
    void *world = hold("w", BATON_STORE_CREATE, 0);
    assert_ok(put(world, 0, "1=a"));
    assert_int_equal(shelf->copy(world, "taken"), BATON_ERROR_STATE);
    assert_ok(shelf->copy(world, "copy"));
    assert_ok(put(world, 0, "1=b"));
    shelf->close(world);
    assert_int_equal(shelf->rename(shelf->context, "w", "taken"), BATON_ERROR_STATE);
    assert_ok(shelf->rename(shelf->context, "w", odd));
    assert_string_equal(contents_of("taken"), "1=t");
    assert_string_equal(contents_of("copy"), "1=a");
    assert_string_equal(contents_of(odd), "1=b");
    assert_ok(shelf->remove(shelf->context, "copy"));
    assert_int_equal(bytes_of_names(), strlen("taken") + strlen(odd));
    make("copy", "");
    assert_string_equal(contents_of("copy"), "");
}

/* Writes both records anew, again and again, and tells of each write that was answered. */
static void write_for_ever(int pipe_end) {
    void *world = NULL;
    if (shelf->open(shelf->context, "w", BATON_STORE_CREATE, 0, &world) != BATON_OK) _exit(1);
    for (unsigned count = 1;; count++) {
        char records[64];
        snprintf(records, sizeof records, "!1=%u 2=%u", count, count);
        if (put(world, 0, records) != BATON_OK || write(pipe_end, &count, sizeof count) < 0) {
            _exit(1);
        }
    }
}

TEST(a_killed_holder_leaves_a_whole_batch_and_lets_go) {
    for (unsigned round = 1; round <= 4; round++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        pid_t writer = fork();
        if (writer == 0) write_for_ever(ends[1]);
        close(ends[1]);
        unsigned answered = 0;
        while (read(ends[0], &answered, sizeof answered) > 0) {
            if (answered == 3 * round) kill(writer, SIGKILL);
        }
        close(ends[0]);
        waitpid(writer, NULL, 0);
        void *world = hold("w", BATON_STORE_WRITE, 0);
        const char *found = contents(world, 0, UINT64_MAX);
        unsigned long first = strtoul(found + 2, NULL, 10);
        assert_true(answered >= 3 * round && first >= answered);
        assert_int_equal(strtoul(strrchr(found, '=') + 1, NULL, 10), first);
        shelf->close(world);
    }
}

TEST(random_play_comes_back_through_it) {
    homestead *home = homestead_open(1);
    settler *ann = add_settler(home);
    ann->store_config.provider = shelf;
    settle_party(home, 1);
    for (int round = 0; round < 6; round++) {
        for (int i = 0; i < 60; i++) stir(ann);
        assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
        assert_ok(baton_check_saved_world(shelf, "home"));
        uint64_t checksum = baton_world_checksum(world_at(ann));
        assert_ok(start_hosting(ann));
        pass_ms(home, 50);
        assert_int_equal(baton_world_checksum(world_at(ann)), checksum);
    }
    homestead_close(home);
}

static int on_sqlite(void **state) {
    return enter_scratch(state) || baton_sqlite_provider_create("worlds", &shelf) != BATON_OK;
}

static int on_postgres(void **state) {
    shelf = cluster_empty();
    return enter_scratch(state);
}

static int put_away(void **state) {
    baton_store_provider_destroy(shelf);
    return leave_scratch(state);
}

#define on_both(test)                                                                              \
    {"SQLite: " #test, test, on_sqlite, put_away, NULL}, {                                         \
        "PostgreSQL: " #test, test, on_postgres, put_away, NULL                                    \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        on_both(a_missing_world_is_not_found_and_is_not_made),
        on_both(batches_add_change_delete_and_replace),
        on_both(any_bytes_under_any_id_come_back_and_a_visitor_can_stop),
        on_both(a_world_has_one_holder_and_any_number_of_readers),
        on_both(copies_and_renames_never_take_a_name_that_is_in_use),
        on_both(a_killed_holder_leaves_a_whole_batch_and_lets_go),
        on_both(random_play_comes_back_through_it),
    };
    return cmocka_run_group_tests(tests, cluster_set_up, cluster_tear_down);
}
