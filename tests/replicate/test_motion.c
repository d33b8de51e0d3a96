/* Tracks and their predictors. */
#include "replicate/baseline.h"
#include "replicate/tuning.h"
#include "support/check.h"

#include <baton/maths.h>

#include <stdlib.h>

enum {
    PLAIN, /* The lanes of the one quad. */
    ANGLE
};

static bt_quad_form form = {
    .lower_fields = {{1, 2}}, .wrap_half = {{0, 512}}, .wrap_mask = {{UINT32_MAX, 1023}}};

static int make_entity(void **state) {
    *state = calloc(1, sizeof(bt_tracked) + sizeof(bt_track));
    return *state == NULL;
}

static int free_entity(void **state) {
    free(*state);
    return 0;
}

static void add(bt_tracked *entity, uint32_t tick, int32_t value) {
    entity->timing = bt_timing_after(entity->timing, bt_restless(tick));
    bt_tracks_add(entity->tracks, &form, 1, UINT64_MAX,
                  &(bt_quad){{(uint32_t)value, (uint32_t)value}});
}

static bt_guess guess(const bt_tracked *entity, size_t lane, bt_predictor predictor,
                      bt_moment moment) {
    return bt_track_guess(entity->tracks, lane, bt_weigh(entity->timing, predictor, moment));
}

static int32_t predicted(const bt_tracked *entity, size_t lane, bt_predictor predictor,
                         bt_moment moment) {
    return (int32_t)bt_value_of(&form, lane, guess(entity, lane, predictor, moment), 0);
}

static void each_predictor_follows_its_own_shape_over_uneven_gaps(void **state) {
    bt_tracked *entity = *state;
    add(entity, 1, 1);
    add(entity, 2, 4);
    add(entity, 5, 25);
    bt_moment moment = {.tick = 7, .since_rest = 2};
    assert_int_equal(predicted(entity, PLAIN, BT_PREDICT_HOLD, moment), 25);
    assert_int_equal(predicted(entity, PLAIN, BT_PREDICT_LINE, moment), 39);
    assert_int_equal(predicted(entity, PLAIN, BT_PREDICT_STEADY, moment), 37);
    assert_int_equal(predicted(entity, PLAIN, BT_PREDICT_CURVE, moment), 49);
}

static void an_angle_is_predicted_round_the_back(void **state) {
    bt_tracked *entity = *state;
    add(entity, 1, 490);
    add(entity, 2, 510);
    assert_int_equal(predicted(entity, ANGLE, BT_PREDICT_LINE, bt_restless(3)), -494);
    add(entity, 3, -494);
    assert_int_equal(predicted(entity, ANGLE, BT_PREDICT_LINE, bt_restless(4)), -474);
}

static void what_has_rested_has_no_speed(void **state) {
    bt_tracked *entity = *state;
    add(entity, 1, 10);
    add(entity, 2, 20);
    bt_moment later = {.tick = 50, .since_rest = 1};
    assert_int_equal(predicted(entity, PLAIN, BT_PREDICT_LINE, later), 20);
    entity->timing = bt_timing_after(entity->timing, later);
    bt_tracks_add(entity->tracks, &form, 1, UINT64_MAX, &(bt_quad){{23}});
    assert_int_equal(predicted(entity, PLAIN, BT_PREDICT_LINE, (bt_moment){51, 1}), 26);
}

static void any_value_at_any_tick_comes_back_from_its_error(void **state) {
    bt_tracked *entity = *state;
    baton_random random;
    baton_random_seed(&random, 1);
    uint32_t tick = UINT32_MAX - 1000;
    for (unsigned round = 0; round < 20000; round++) {
        tick += 1 + (uint32_t)(baton_random_next(&random) >> (44 + (round % 20)));
        uint64_t lane = baton_random_next(&random) >> (round % 64);
        bt_predictor predictor = (bt_predictor)baton_random_below(&random, BT_PREDICTORS);
        bt_guess guessed = guess(entity, PLAIN, predictor, bt_restless(tick));
        uint32_t error = bt_error_of(&form, PLAIN, guessed, (uint32_t)lane);
        uint32_t lower = bt_value_of(&form, PLAIN, guessed, error);
        assert_int_equal(bt_lane_of_halves(lower, bt_upper_half(lane)), lane);
        add(entity, tick, (int32_t)lower);
    }
}

static void tuning_finds_the_curve_for_a_fall_and_then_the_hold_for_a_counter(void **state) {
    bt_tracked *entity = *state;
    const bt_type type = {.quads = &form, .quad_count = 1};
    const bt_field field = {.type = &type, .first_lane = PLAIN, .shape.lane_count = 1};
    baton_random random;
    baton_random_seed(&random, 1);
    bt_tuning tuning = {0};
    int32_t lane = 0;
    unsigned late_holds = 0;
    for (uint32_t tick = 1; tick < 20000; tick++) {
        lane += tick < 100 ? (int32_t)tick * 10 : (int32_t)baton_random_below(&random, 99) - 49;
        if (tuning.next == 0) {
            bt_quad now = {{(uint32_t)lane}};
            bt_trial trial = {&field, bt_restless(tick), entity->timing, entity->tracks, &now};
            bt_tuning_try(&tuning, &trial, 1);
        }
        tuning.next--;
        add(entity, tick, lane);
        if (tick == 99) assert_int_equal(tuning.chosen, BT_PREDICT_CURVE);
        late_holds += tick >= 10000 && tuning.chosen == BT_PREDICT_HOLD;
    }
    assert_in_range(late_holds, 9000, 10000);
}

#define WITH_ENTITY(test) cmocka_unit_test_setup_teardown(test, make_entity, free_entity)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENTITY(each_predictor_follows_its_own_shape_over_uneven_gaps),
        WITH_ENTITY(an_angle_is_predicted_round_the_back),
        WITH_ENTITY(what_has_rested_has_no_speed),
        WITH_ENTITY(any_value_at_any_tick_comes_back_from_its_error),
        WITH_ENTITY(tuning_finds_the_curve_for_a_fall_and_then_the_hold_for_a_counter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
