/* Tracks and their predictors. */
#include "replicate/motion.h"
#include "support/check.h"

#include <baton/maths.h>

static const bt_shape PLAIN = {.lane_count = 1};
static const bt_shape ANGLE = {.lane_count = 1, .wrap_bits = 10};

static void add(uint64_t *track, const bt_shape *shape, uint64_t tick, int64_t lane) {
    bt_samples_add(&(bt_sample){track, &lane}, 1, shape, (bt_moment){.tick = tick});
}

static int64_t predicted(const uint64_t *track, const bt_shape *shape, bt_predictor predictor,
                         bt_moment moment) {
    int64_t lane;
    bt_track_lanes(track, shape, predictor, moment, &(uint64_t){0}, &lane);
    return lane;
}

TEST(each_predictor_follows_its_own_shape_over_uneven_gaps) {
    uint64_t track[5] = {0};
    add(track, &PLAIN, 1, 1);
    add(track, &PLAIN, 2, 4);
    add(track, &PLAIN, 5, 25);
    bt_moment moment = {.tick = 7, .rest_tick = 5};
    assert_int_equal(predicted(track, &PLAIN, BT_PREDICT_HOLD, moment), 25);
    assert_int_equal(predicted(track, &PLAIN, BT_PREDICT_LINE, moment), 39);
    assert_int_equal(predicted(track, &PLAIN, BT_PREDICT_STEADY, moment), 37);
    assert_int_equal(predicted(track, &PLAIN, BT_PREDICT_CURVE, moment), 49);
}

TEST(an_angle_is_predicted_round_the_back) {
    uint64_t track[5] = {0};
    add(track, &ANGLE, 1, 490);
    add(track, &ANGLE, 2, 510);
    assert_int_equal(predicted(track, &ANGLE, BT_PREDICT_LINE, (bt_moment){.tick = 3}), -494);
    add(track, &ANGLE, 3, -494);
    assert_int_equal(predicted(track, &ANGLE, BT_PREDICT_LINE, (bt_moment){.tick = 4}), -474);
}

TEST(what_has_rested_has_no_speed) {
    uint64_t track[5] = {0};
    add(track, &PLAIN, 1, 10);
    add(track, &PLAIN, 2, 20);
    bt_moment later = {.tick = 50, .rest_tick = 49};
    assert_int_equal(predicted(track, &PLAIN, BT_PREDICT_LINE, later), 20);
    bt_samples_add(&(bt_sample){track, &(int64_t){23}}, 1, &PLAIN, later);
    assert_int_equal(predicted(track, &PLAIN, BT_PREDICT_LINE, (bt_moment){51, 50}), 26);
}

TEST(any_value_at_any_tick_comes_back_from_its_error) {
    baton_random random;
    baton_random_seed(&random, 1);
    uint64_t track[5] = {0};
    uint64_t tick = 0;
    for (unsigned round = 0; round < 20000; round++) {
        tick += 1 + (baton_random_next(&random) >> (44 + (round % 20)));
        int64_t lane = (int64_t)(baton_random_next(&random) >> (round % 3));
        bt_predictor predictor = (bt_predictor)baton_random_below(&random, BT_PREDICTORS);
        uint64_t error;
        int64_t back;
        bt_sample_errors(&(bt_sample){track, &lane}, 1, &PLAIN, predictor,
                         (bt_moment){.tick = tick}, &error);
        bt_track_lanes(track, &PLAIN, predictor, (bt_moment){.tick = tick}, &error, &back);
        assert_int_equal(back, lane);
        add(track, &PLAIN, tick, lane);
    }
}

TEST(tuning_finds_the_curve_for_a_fall_and_then_the_hold_for_a_counter) {
    baton_random random;
    baton_random_seed(&random, 1);
    uint64_t track[5] = {0};
    bt_tuning tuning = {0};
    int64_t lane = 0;
    unsigned late_holds = 0;
    for (uint64_t tick = 1; tick < 20000; tick++) {
        lane += tick < 100 ? (int64_t)tick * 10 : (int64_t)baton_random_below(&random, 99) - 49;
        bt_tune(&tuning, &(bt_sample){track, &lane}, 1, &PLAIN, (bt_moment){.tick = tick});
        add(track, &PLAIN, tick, lane);
        if (tick == 99) assert_int_equal(tuning.chosen, BT_PREDICT_CURVE);
        late_holds += tick >= 10000 && tuning.chosen == BT_PREDICT_HOLD;
    }
    assert_in_range(late_holds, 9000, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_predictor_follows_its_own_shape_over_uneven_gaps),
        cmocka_unit_test(an_angle_is_predicted_round_the_back),
        cmocka_unit_test(what_has_rested_has_no_speed),
        cmocka_unit_test(any_value_at_any_tick_comes_back_from_its_error),
        cmocka_unit_test(tuning_finds_the_curve_for_a_fall_and_then_the_hold_for_a_counter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
