/* The demo's story over many seeds. BATON_SEED=N runs one alone. */
#include <stdlib.h>

#include "demo/verdict.h"
#include "simulated.h"
#include "support/check.h"
#include "trace/csv.h"

enum {
    SEEDS = 100
};

static const baton_conditions poor = {.size = sizeof poor, .delay_us = 50000, .loss = 0.05};

static verdict tell_story(const trace *crowd, const baton_conditions *conditions, uint64_t seed) {
    script story = script_write(crowd, 0, seed);
    director show = {.story = &story};
    simulate(&show, conditions);
    assert_passes(&show);
    verdict judged = verdict_judge(&show.run);
    assert_true(judged.worst_ever_m <= 0.01);
    return judged;
}

static verdict tell_small_story(const baton_conditions *conditions, uint64_t seed) {
    trace crowd = small_crowd(seed);
    verdict judged = tell_story(&crowd, conditions, seed);
    trace_free(&crowd);
    return judged;
}

TEST(four_players_outlive_two_hosts_on_a_perfect_network) {
    verdict judged = tell_small_story(NULL, 1);
    assert_int_equal(judged.last_frame.walkers, 8);
    assert_true(judged.worst_ever_m > 0);
    assert_in_range(judged.confirmed, 400, ACTORS * MAX_TRADES);
}

TEST(four_players_outlive_two_hosts_on_a_poor_network_whatever_the_seed) {
    const char *only = getenv("BATON_SEED");
    if (only) {
        tell_small_story(&poor, strtoull(only, NULL, 10));
        return;
    }
    size_t refused = 0;
    size_t orphaned = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        verdict judged = tell_small_story(&poor, seed);
        refused += judged.refused;
        orphaned += judged.orphaned;
    }
    /* The seeds reached the cases that matter. */
    assert_true(refused > 0);
    assert_true(orphaned > 0);
}

TEST(the_same_seed_tells_the_same_story) {
    verdict first = tell_small_story(&poor, 7);
    verdict second = tell_small_story(&poor, 7);
    assert_memory_equal(first.pause_us, second.pause_us, sizeof first.pause_us);
    assert_int_equal(first.applied, second.applied);
    assert_int_equal(first.state_bytes, second.state_bytes);
}

TEST(a_recording_shorter_than_the_story_ends_on_its_last_frame) {
    const trace_row rows[] = {{.tick = 0, .id = 1},
                              {.tick = 0, .id = 2},
                              {.tick = 1, .id = 3},
                              {.tick = 2, .id = 2, .position = {1.234, 0, -5.678}}};
    trace crowd = {0};
    problem why;
    for (size_t i = 0; i < 4; i++) assert_true(trace_add(&crowd, &rows[i], &why));
    assert_true(trace_finish(&crowd, &why));
    assert_int_equal(tell_story(&crowd, &poor, 1).last_frame.walkers, 1);
    trace_free(&crowd);
}

TEST(the_recorded_crowd_outlives_two_hosts) {
    static const char path[] = SHARED_DIRECTORY "/traces/crowd.csv";
    FILE *file = fopen(path, "rb");
    if (file) fclose(file);
    if (!file) {
        print_message("This needs %s.\n", path);
        skip();
    }
    trace crowd;
    problem why;
    assert_true(trace_read_csv(path, &crowd, &why));
    assert_int_equal(crowd.frame_count, 1325);
    assert_int_equal(crowd.thing_count, 309);
    tell_story(&crowd, &poor, 1);
    trace_free(&crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_players_outlive_two_hosts_on_a_perfect_network),
        cmocka_unit_test(four_players_outlive_two_hosts_on_a_poor_network_whatever_the_seed),
        cmocka_unit_test(the_same_seed_tells_the_same_story),
        cmocka_unit_test(a_recording_shorter_than_the_story_ends_on_its_last_frame),
        cmocka_unit_test(the_recorded_crowd_outlives_two_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
