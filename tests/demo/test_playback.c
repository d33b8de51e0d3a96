/* Playing a recording into a world, and comparing a world with a frame. */
#include "demo/playback.h"
#include "demo/script.h"
#include "support/check.h"

typedef struct scene {
    trace crowd;
    game rules;
} scene;

/* Walker 1 leaves after the first frame, 2 has no row in the second, and 3 comes in then. */
static scene open_scene(void) {
    const trace_row rows[] = {{.tick = 0, .id = 1, .position = {1, 0, 0}},
                              {.tick = 0, .id = 2, .position = {2, 0, 0}},
                              {.tick = 1, .id = 3, .position = {3, 0, 0}},
                              {.tick = 2, .id = 2, .position = {2, 0, 1}},
                              {.tick = 2, .id = 3, .position = {3, 0, 1}}};
    scene opened = {0};
    problem why;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        assert_true(trace_add(&opened.crowd, &rows[i], &why));
    assert_true(trace_finish(&opened.crowd, &why));

    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    assert_ok(game_declare(schema, &opened.rules));
    const baton_world_config config = {.size = sizeof config, .schema = schema};
    assert_ok(baton_world_create(&config, &opened.rules.world));
    baton_schema_destroy(schema);
    return opened;
}

static void close_scene(scene *opened) {
    baton_world_destroy(opened->rules.world);
    trace_free(&opened->crowd);
}

static frame_match compare(const scene *opened, size_t index) {
    frame_match match;
    assert_ok(playback_compare(&opened->rules, trace_frame_at(&opened->crowd, index), &match));
    return match;
}

TEST(a_walker_is_present_from_its_first_row_to_its_last) {
    scene opened = open_scene();
    assert_ok(playback_play(&opened.rules, &opened.crowd, 0));
    baton_entity first = baton_next(opened.rules.world, opened.rules.walker, 0);
    baton_entity second = baton_next(opened.rules.world, opened.rules.walker, first);
    assert_ok(playback_play(&opened.rules, &opened.crowd, 1));
    assert_false(baton_exists(opened.rules.world, first));
    assert_true(baton_exists(opened.rules.world, second));

    assert_ok(playback_play(&opened.rules, &opened.crowd, 2));
    frame_match match = compare(&opened, 2);
    assert_int_equal(match.walkers, 2);
    assert_int_equal(match.strays, 0);
    assert_true(match.worst_m == 0);
    close_scene(&opened);
}

TEST(a_comparison_finds_walkers_that_are_missing_extra_or_out_of_place) {
    scene opened = open_scene();
    assert_ok(playback_play(&opened.rules, &opened.crowd, 0));
    frame_match match = compare(&opened, 2);
    assert_int_equal(match.strays, 2);
    assert_true(match.worst_m == 1);
    close_scene(&opened);
}

TEST(a_comparison_finds_walkers_that_were_spawned_twice) {
    scene opened = open_scene();
    assert_ok(playback_play(&opened.rules, &opened.crowd, 1));
    assert_ok(playback_play(&opened.rules, &opened.crowd, 1));
    assert_int_equal(compare(&opened, 1).strays, 1);
    close_scene(&opened);
}

TEST(the_default_rate_fits_the_story_within_its_bounds) {
    assert_int_equal(script_write(&(trace){.frame_count = 1325}, 0, 1).rate_hz, 110);
    assert_int_equal(script_write(&(trace){.frame_count = 1}, 0, 1).rate_hz, 16);
    assert_int_equal(script_write(&(trace){.frame_count = 50000}, 0, 1).rate_hz, 1000);
    assert_int_equal(script_write(&(trace){.frame_count = 50000}, 0, 1).ticks, 50000);
    assert_int_equal(script_write(&(trace){.frame_count = 1325}, 16, 1).ticks, 1325);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_is_present_from_its_first_row_to_its_last),
        cmocka_unit_test(a_comparison_finds_walkers_that_are_missing_extra_or_out_of_place),
        cmocka_unit_test(a_comparison_finds_walkers_that_were_spawned_twice),
        cmocka_unit_test(the_default_rate_fits_the_story_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
