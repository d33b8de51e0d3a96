/* Integer helpers, and the seeded generator. */
#include "base/compiler.h"
#include "base/numbers.h"
#include "support/check.h"

#include <baton/maths.h>

TEST(bits_are_counted_from_either_end) {
    assert_int_equal(bt_bit_width(0), 0);
    for (unsigned bit = 0; bit < 64; bit++) {
        assert_int_equal(bt_bit_width(UINT64_MAX >> bit), 64 - bit);
        assert_int_equal(bt_trailing_zeros(UINT64_MAX << bit), bit);
    }
}

TEST(zigzag_keeps_small_values_small) {
    static const int64_t values[] = {0, -1, 1, -2, INT64_MAX, INT64_MIN};
    static const uint64_t folded[] = {0, 1, 2, 3, UINT64_MAX - 1, UINT64_MAX};
    for (size_t i = 0; i < BT_COUNT_OF(values); i++) {
        assert_int_equal(bt_zigzag(values[i]), folded[i]);
        assert_true(bt_unzigzag(folded[i]) == values[i]);
    }
}

TEST(a_truncated_counter_is_found_on_either_side_of_a_wrap) {
    static const uint64_t expectations[] = {127, 255, 256, 65535, (uint64_t)1 << 32};
    for (size_t i = 0; i < BT_COUNT_OF(expectations); i++) {
        uint64_t expected = expectations[i];
        for (uint64_t counter = expected - 127; counter <= expected + 128; counter++) {
            assert_int_equal(bt_expand_counter(counter & 255, 8, expected), counter);
        }
    }
    assert_int_equal(bt_expand_counter(250, 8, 3), 250); /* There is nothing below zero. */
}

TEST(the_generator_is_splitmix64) {
    baton_random random;
    baton_random_seed(&random, 0);
    assert_int_equal(baton_random_next(&random), UINT64_C(0xE220A8397B1DCDAF));
    assert_int_equal(baton_random_next(&random), UINT64_C(0x6E789E6AA1B965F4));
    baton_random_seed(&random, 1);
    assert_int_equal(random.state, UINT64_C(0x5692161D100B05E5));
}

TEST(draws_are_even_also_for_a_bound_that_does_not_divide_the_range) {
    const uint64_t third = (uint64_t)1 << 62;
    baton_random random = {1};
    size_t low = 0;
    size_t below_a_quarter = 0;
    for (int i = 0; i < 9000; i++) {
        uint64_t value = baton_random_below(&random, 3 * third);
        double unit = baton_random_unit(&random);
        assert_true(value < 3 * third && unit >= 0 && unit < 1);
        low += value < third;
        below_a_quarter += unit < 0.25;
    }
    assert_in_range(low, 2850, 3150);
    assert_in_range(below_a_quarter, 2100, 2400);
    assert_int_equal(baton_random_below(&random, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_are_counted_from_either_end),
        cmocka_unit_test(zigzag_keeps_small_values_small),
        cmocka_unit_test(a_truncated_counter_is_found_on_either_side_of_a_wrap),
        cmocka_unit_test(the_generator_is_splitmix64),
        cmocka_unit_test(draws_are_even_also_for_a_bound_that_does_not_divide_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
