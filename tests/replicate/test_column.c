/* Columns and subsets. */
#include "base/numbers.h"
#include "replicate/column.h"
#include "replicate/subset.h"
#include "support/check.h"

#include <baton/maths.h>

enum {
    MOST = 1000
};

/* Returns the bytes that the values took. */
static size_t round_trip(const uint32_t *values, size_t count) {
    uint8_t bytes[MOST * 20];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_bit_writer bits = {.bytes = &writer};
    bt_write_column(&bits, values, count);
    bt_finish_writing_bits(&bits);

    uint32_t read[MOST];
    bt_bit_reader reader = bt_bit_reader_over((bt_span){bytes, writer.length});
    bt_read_column(&reader, read, count);
    bt_finish_reading_bits(&reader);
    assert_true(bt_reader_done(&reader.bytes));
    assert_memory_equal(read, values, count * sizeof *read);
    return writer.length;
}

TEST(columns_of_any_width_and_density_come_back) {
    baton_random random;
    baton_random_seed(&random, 1);
    for (unsigned round = 0; round < 2000; round++) {
        uint32_t values[40] = {0};
        size_t count = (size_t)baton_random_below(&random, BT_COUNT_OF(values));
        for (size_t i = 0; i < count; i++) {
            if (baton_random_below(&random, 1 + (round % 7)) != 0) continue;
            values[i] = (uint32_t)bt_low_bits(baton_random_next(&random), round % 33);
            if (baton_random_below(&random, 30) == 0) values[i] = UINT32_MAX;
        }
        round_trip(values, count);
    }
}

TEST(zeros_cost_next_to_nothing_and_an_outlier_costs_only_itself) {
    uint32_t values[MOST] = {0};
    assert_int_equal(round_trip(values, MOST), 1);
    values[700] = 3;
    assert_in_range(round_trip(values, MOST), 1, 4);

    for (uint32_t i = 0; i < MOST; i++) values[i] = i % 4;
    size_t plain_bytes = round_trip(values, MOST);
    assert_in_range(plain_bytes, 1, MOST / 3);
    values[500] = UINT32_MAX;
    assert_in_range(round_trip(values, MOST), plain_bytes, plain_bytes + 9);
}

static size_t subset_round_trip(const uint32_t *members, size_t count, size_t universe) {
    uint8_t bytes[MOST];
    uint32_t copy[MOST + 1];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_bit_writer bits = {.bytes = &writer};
    bt_write_subset(&bits, members, count, universe, copy);
    bt_finish_writing_bits(&bits);

    bt_bit_reader reader = bt_bit_reader_over((bt_span){bytes, writer.length});
    assert_int_equal(bt_read_subset_count(&reader, universe), count);
    bt_read_subset(&reader, copy, count, universe);
    assert_false(bt_bits_failed(&reader));
    assert_memory_equal(copy, members, count * sizeof *copy);
    return writer.length;
}

TEST(every_small_subset_comes_back_and_all_or_nearly_all_is_short) {
    uint32_t members[MOST] = {0};
    for (unsigned mask = 0; mask < 1U << 15; mask++) {
        size_t count = 0;
        for (unsigned bit = 0; bit < 15; bit++) {
            if ((mask >> bit) & 1) members[count++] = bit;
        }
        subset_round_trip(members, count, 15);
    }
    for (uint32_t i = 0; i < MOST; i++) members[i] = i;
    assert_int_equal(subset_round_trip(members, MOST, MOST), 1);
    for (size_t i = 500; i < MOST; i++) members[i]++;
    assert_in_range(subset_round_trip(members, MOST, MOST + 1), 1, 6);
}

TEST(junk_never_gives_a_member_outside_the_universe) {
    baton_random random;
    baton_random_seed(&random, 2);
    for (int round = 0; round < 20000; round++) {
        uint64_t junk[] = {baton_random_next(&random), baton_random_next(&random)};
        bt_bit_reader reader = bt_bit_reader_over((bt_span){(const uint8_t *)junk, sizeof junk});
        uint32_t members[20];
        size_t count = bt_read_subset_count(&reader, BT_COUNT_OF(members));
        bt_read_subset(&reader, members, count, BT_COUNT_OF(members));
        for (size_t i = 0; i < count; i++)
            assert_in_range(members[i], i ? members[i - 1] + 1 : 0, 19);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_of_any_width_and_density_come_back),
        cmocka_unit_test(zeros_cost_next_to_nothing_and_an_outlier_costs_only_itself),
        cmocka_unit_test(every_small_subset_comes_back_and_all_or_nearly_all_is_short),
        cmocka_unit_test(junk_never_gives_a_member_outside_the_universe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
