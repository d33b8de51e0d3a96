/* The bit writer and reader. */
#include "base/bits.h"
#include "support/check.h"

#include <baton/maths.h>

TEST(bits_fill_each_byte_from_its_lowest) {
    uint8_t bytes[4];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_bit_writer bits = {.bytes = &writer};
    bt_write_bits(&bits, 0xFD, 3);
    bt_write_unary(&bits, 6);
    bt_write_number(&bits, 5);
    bt_finish_writing_bits(&bits);
    assert_int_equal(writer.length, 3);
    assert_memory_equal(bytes, "\x05\x92\x00", 3);
}

TEST(every_width_comes_back_at_every_alignment) {
    baton_random random;
    baton_random_seed(&random, 1);
    for (unsigned lead = 0; lead <= 64; lead++) {
        for (unsigned width = 0; width <= 64; width++) {
            uint64_t value = bt_low_bits(baton_random_next(&random), width);
            uint8_t bytes[48];
            bt_writer writer = bt_writer_over(bytes, sizeof bytes);
            bt_bit_writer bits = {.bytes = &writer};
            bt_write_bits(&bits, UINT64_MAX, lead);
            bt_write_bits(&bits, value, width);
            bt_write_number(&bits, value);
            bt_write_unary(&bits, width + 3);
            bt_finish_writing_bits(&bits);
            assert_int_equal(writer.length, (lead + (2 * width) + bt_number_bits(value) + 11) / 8);

            bt_bit_reader reader = bt_bit_reader_over((bt_span){bytes, writer.length});
            assert_int_equal(bt_read_bits(&reader, lead), bt_low_bits(UINT64_MAX, lead));
            assert_int_equal(bt_read_bits(&reader, width), value);
            assert_int_equal(bt_read_number(&reader, value), value);
            assert_int_equal(bt_read_unary(&reader, width + 3), width + 3);
            bt_finish_reading_bits(&reader);
            assert_true(bt_reader_done(&reader.bytes));
        }
    }
}

static bt_bit_reader over(const char *bytes, size_t length) {
    return bt_bit_reader_over((bt_span){(const uint8_t *)bytes, length});
}

TEST(a_read_past_the_end_fails_and_later_reads_give_zero) {
    bt_bit_reader reader = over("\xFF", 1);
    assert_int_equal(bt_read_bits(&reader, 9), 0);
    assert_true(bt_bits_failed(&reader));
    assert_false(bt_read_bit(&reader));
    assert_int_equal(bt_read_number(&reader, 9), 0);
}

TEST(a_run_or_number_above_its_limit_fails) {
    bt_bit_reader run = over("\x00\x01", 2);
    assert_int_equal(bt_read_unary(&run, 7), 0);
    assert_true(bt_bits_failed(&run));

    bt_bit_reader five = over("\x24", 1);
    assert_int_equal(bt_read_number(&five, 4), 0);
    assert_true(bt_bits_failed(&five));

    bt_bit_reader too_wide = over("\xC0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 12);
    assert_int_equal(bt_read_number(&too_wide, UINT64_MAX), 0);
    assert_true(bt_bits_failed(&too_wide));
}

TEST(padding_must_be_zeros) {
    bt_bit_reader reader = over("\x81", 1);
    assert_true(bt_read_bit(&reader));
    bt_finish_reading_bits(&reader);
    assert_true(bt_bits_failed(&reader));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_fill_each_byte_from_its_lowest),
        cmocka_unit_test(every_width_comes_back_at_every_alignment),
        cmocka_unit_test(a_read_past_the_end_fails_and_later_reads_give_zero),
        cmocka_unit_test(a_run_or_number_above_its_limit_fails),
        cmocka_unit_test(padding_must_be_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
