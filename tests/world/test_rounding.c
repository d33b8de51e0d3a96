/* Lanes, and the bytes of single values. */
#include "game.h"

#include "base/numbers.h"
#include "world/cell.h"
#include "world/cell_coding.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define PI 3.141592653589793

/* Rounds the value, checks that rounding again changes nothing, and gives what others read. */
static baton_value rounded(const bt_shape *shape, baton_value value) {
    bt_word cell[BT_MAX_CELL_WORDS];
    bt_word again[BT_MAX_CELL_WORDS];
    value.kind = shape->kind;
    assert_ok(bt_cell_from_value(shape, &value, cell));
    int64_t lanes[BT_MAX_LANES] = {0};
    for (uint32_t i = 0; i < shape->lane_count; i++) lanes[i] = cell[i].integer;
    assert_true(bt_lanes_valid(shape, lanes));
    bt_cell_round(shape, cell);
    value = bt_cell_value(shape, cell);
    assert_ok(bt_cell_from_value(shape, &value, again));
    assert_true(bt_cell_identical(shape, cell, again));
    return value;
}

static double rounded_number(const bt_shape *shape, double number) {
    return rounded(shape, (baton_value){.as.numbers = {number}}).as.numbers[0];
}

TEST(a_float_rounds_to_half_a_step_at_every_scale) {
    static const double steps[] = {1e-15, 0.001, 0.01, 1.0 / 3, 0.3, 1, 7.7, 1e15};
    baton_random random = {1};
    for (size_t i = 0; i < BT_COUNT_OF(steps); i++) {
        bt_shape shape =
            bt_shape_of(FIELD(.name = "", .kind = BATON_KIND_FLOAT, .precision = steps[i]));
        for (int trial = 0; trial < 2000; trial++) {
            double number = ldexp(2 * baton_random_unit(&random) - 1, trial % 49) * steps[i];
            assert_true(fabs(rounded_number(&shape, number) - number) <= 0.6 * steps[i]);
        }
        assert_true(rounded_number(&shape, shape.max) <= shape.max);
    }
}

TEST(a_rounded_float_is_the_decimal_and_stays_in_range) {
    bt_shape shape = bt_shape_of(
        FIELD(.name = "", .kind = BATON_KIND_FLOAT, .min = 0.004, .max = 0.996, .precision = 0.01));
    assert_true(rounded_number(&shape, 0.0712) == 0.07);
    assert_true(rounded_number(&shape, 0.0041) == 0.004);
    assert_true(rounded_number(&shape, 0.9959) == 0.996);
    assert_false(bt_lanes_valid(&shape, (int64_t[]){101}));
    assert_false(bt_lanes_valid(&shape, (int64_t[]){-1}));
}

TEST(an_angle_wraps_to_below_pi) {
    baton_random random = {2};
    for (uint32_t bits = 2; bits <= 32; bits++) {
        bt_shape shape = bt_shape_of(FIELD(.name = "", .kind = BATON_KIND_ANGLE, .bits = bits));
        assert_true(rounded_number(&shape, PI) == -PI);
        assert_true(fabs(rounded_number(&shape, DBL_MAX)) <= PI);
        for (int trial = 0; trial < 300; trial++) {
            double angle = 200 * baton_random_unit(&random) - 100;
            double read = rounded_number(&shape, angle);
            assert_true(read >= -PI && read < PI);
            assert_true(fabs(remainder(read - angle, 2 * PI)) <= 0.501 * shape.step);
        }
    }
}

TEST(every_valid_quat_of_five_bits_survives_rounding) {
    bt_shape shape = bt_shape_of(FIELD(.name = "", .kind = BATON_KIND_QUAT, .bits = 5));
    size_t valid = 0;
    for (int64_t i = 0; i < 5 << 15; i++) {
        const int64_t lanes[] = {i >> 15, (i >> 10 & 31) - 16, (i >> 5 & 31) - 16, (i & 31) - 16};
        if (!bt_lanes_valid(&shape, lanes)) continue;
        bt_word cell[BT_MAX_CELL_WORDS];
        bt_cell_from_lanes(&shape, lanes, cell);
        bt_lanes_from_parts(&shape, cell);
        for (int lane = 0; lane < 4; lane++) assert_int_equal(cell[lane].integer, lanes[lane]);
        valid++;
    }
    assert_in_range(valid, 1 << 15, 4 << 15);
}

TEST(a_quat_keeps_its_rotation_even_where_parts_tie) {
    baton_random random = {3};
    for (uint32_t trial = 0; trial < 34000; trial++) {
        bt_shape shape =
            bt_shape_of(FIELD(.name = "", .kind = BATON_KIND_QUAT, .bits = 4 + trial % 17));
        double parts[4];
        double sum = 0;
        for (int i = 0; i < 4; i++) {
            double noise = (baton_random_unit(&random) - 0.5) * (trial % 2 ? 2 : 2 * shape.step);
            parts[i] = (double)baton_random_below(&random, 3) - 1 + noise;
            sum += parts[i] * parts[i];
        }
        baton_value given = {0};
        for (int i = 0; i < 4; i++) given.as.numbers[i] = parts[i] * (trial % 3 ? 1e300 : 1e-300);
        baton_value read = rounded(&shape, given);
        double dot = 0;
        for (int i = 0; i < 4; i++) dot += read.as.numbers[i] * parts[i] / sqrt(sum);
        assert_true(fabs(dot) < 1 + 1e-14 && sqrt(fabs(2 - 2 * fabs(dot))) < 2.5 * shape.step);
    }
}

TEST(an_exact_float_takes_four_bytes_where_it_can) {
    const struct {
        double number;
        size_t bytes;
    } cases[] = {{0, 4},        {-0.0, 4},         {-1.5, 4},    {0.1F, 4},
                 {FLT_MAX, 4},  {FLT_MIN, 4},      {0.1, 9},     {0x1p128, 9},
                 {-DBL_MAX, 9}, {DBL_TRUE_MIN, 9}, {0x1p-127, 9}};
    bt_shape shape = bt_shape_of(FIELD(.name = "", .kind = BATON_KIND_FLOAT));
    for (size_t i = 0; i < BT_COUNT_OF(cases); i++) {
        uint8_t bytes[BT_MAX_NUMBER_BYTES];
        bt_writer writer = bt_writer_over(bytes, sizeof bytes);
        bt_word cell = {.number = cases[i].number};
        bt_cell_write(&shape, &cell, &writer);
        assert_int_equal(writer.length, cases[i].bytes);
        float narrow;
        memcpy(&narrow, bytes, sizeof narrow);
        assert_true(writer.length == 4 ? narrow == cases[i].number : !isfinite(narrow));
        bt_reader reader = bt_reader_over(bytes, writer.length);
        bt_cell_read(&shape, &reader, &cell);
        assert_true(bt_reader_done(&reader) && cell.number == cases[i].number);
    }
}

TEST(whatever_bytes_are_accepted_are_an_allowed_value_in_its_one_form) {
    static const uint8_t telling[] = {0, 0, 1, 2, 0x7F, 0x80, 0xFF};
    game play;
    game_start(&play, 0);
    baton_random random = {4};
    for (int field = OPEN; field <= CARRIER; field++) {
        const bt_shape *shape = &field_of(&play, field)->shape;
        size_t accepted = 0;
        for (int trial = 0; trial < 3000; trial++) {
            uint8_t bytes[BT_MAX_NUMBER_BYTES];
            for (size_t i = 0; i < sizeof bytes; i++)
                bytes[i] = telling[baton_random_below(&random, sizeof telling)];
            bt_word cell[BT_MAX_CELL_WORDS];
            bt_reader reader = bt_reader_over(bytes, sizeof bytes);
            bt_cell_read(shape, &reader, cell);
            if (reader.failed) continue;
            baton_value value = bt_cell_value(shape, cell);
            assert_ok(bt_cell_from_value(shape, &value, cell));
            uint8_t again[sizeof bytes];
            bt_writer writer = bt_writer_over(again, sizeof again);
            bt_cell_write(shape, cell, &writer);
            assert_int_equal(writer.length, sizeof bytes - reader.left);
            assert_memory_equal(again, bytes, writer.length);
            assert_true(writer.length <= bt_cell_worst_bytes(shape));
            accepted++;
        }
        assert_true(accepted > 100);
    }
    game_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_float_rounds_to_half_a_step_at_every_scale),
        cmocka_unit_test(a_rounded_float_is_the_decimal_and_stays_in_range),
        cmocka_unit_test(an_angle_wraps_to_below_pi),
        cmocka_unit_test(every_valid_quat_of_five_bits_survives_rounding),
        cmocka_unit_test(a_quat_keeps_its_rotation_even_where_parts_tie),
        cmocka_unit_test(an_exact_float_takes_four_bytes_where_it_can),
        cmocka_unit_test(whatever_bytes_are_accepted_are_an_allowed_value_in_its_one_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
