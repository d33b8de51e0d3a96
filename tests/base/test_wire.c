/* The byte writer and reader. */
#include "base/reader.h"
#include "base/writer.h"
#include "support/check.h"
#include "support/counting_allocator.h"

#include <string.h>

/* A reader over a string literal, without its terminator. */
#define OVER(literal) bt_reader_over(literal, sizeof(literal) - 1)

static const char sample[] = "\x07"
                             "\x34\x12"
                             "\xAC\x02"
                             "\0\0\0\0\0\0\xF0\xBF"
                             "\x02hi"
                             "\x01";

static void write_sample(bt_writer *writer) {
    bt_write_u8(writer, 7);
    bt_write_uint(writer, 0x561234, 2);
    bt_write_varint(writer, 300);
    bt_write_double(writer, -1);
    bt_write_text(writer, "hi");
    bt_write_u8(writer, 1);
}

static bool read_sample(bt_reader *reader) {
    bool same = bt_read_u8(reader) == 7;
    same &= bt_read_uint(reader, 2) == 0x1234;
    same &= bt_read_varint(reader) == 300;
    same &= bt_read_double(reader) == -1;
    char text[3];
    bt_read_text(reader, text, sizeof text);
    same &= strcmp(text, "hi") == 0;
    return bt_read_bool(reader) && same;
}

TEST(values_have_a_fixed_layout) {
    uint8_t bytes[sizeof sample - 1];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    write_sample(&writer);
    assert_false(writer.failed);
    assert_int_equal(writer.length, sizeof bytes);
    assert_memory_equal(bytes, sample, sizeof bytes);
    bt_reader reader = OVER(sample);
    assert_false(bt_reader_done(&reader));
    assert_true(read_sample(&reader));
    assert_true(bt_reader_done(&reader));
}

TEST(input_that_is_cut_short_anywhere_fails) {
    for (size_t length = 0; length < sizeof sample - 1; length++) {
        bt_reader reader = bt_reader_over(sample, length);
        assert_false(read_sample(&reader));
        assert_true(reader.failed);
    }
}

TEST(a_failed_reader_gives_only_zeros) {
    bt_reader reader = OVER("abc");
    uint8_t bytes[4] = {1, 1, 1, 1};
    bt_read_bytes(&reader, bytes, sizeof bytes);
    assert_memory_equal(bytes, "\0\0\0\0", sizeof bytes);
    assert_int_equal(bt_read_u8(&reader), 0);
    assert_int_equal(bt_read_rest(&reader).length, 0);
    assert_false(bt_reader_done(&reader));
}

TEST(varints_of_every_width_come_back) {
    for (unsigned i = 0; i < 128; i++) {
        uint64_t value = (UINT64_MAX >> (i / 2)) + i % 2;
        uint8_t bytes[10];
        bt_writer writer = bt_writer_over(bytes, sizeof bytes);
        bt_write_varint(&writer, value);
        assert_int_equal(writer.length, bt_varint_bytes(value));
        bt_reader reader = bt_reader_over(bytes, writer.length);
        assert_int_equal(bt_read_varint(&reader), value);
        assert_true(bt_reader_done(&reader));
    }
}

TEST(padded_and_overflowing_varints_are_refused) {
    bt_reader readers[] = {OVER("\x81\x00"), OVER("\x80"),
                           OVER("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x02"),
                           OVER("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x81\x01")};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(bt_read_varint(&readers[i]), 0);
        assert_true(readers[i].failed);
    }
}

TEST(values_past_their_limits_are_refused) {
    bt_reader readers[] = {OVER("\x02"), OVER("\x03xyz"), OVER("\x03xyz"), OVER("\x02x\n")};
    assert_false(bt_read_bool(&readers[0]));
    assert_int_equal(bt_read_blob(&readers[1], 2).length, 0);
    for (size_t i = 2; i < 4; i++) {
        char text[3] = "?";
        bt_read_text(&readers[i], text, sizeof text);
        assert_string_equal(text, "");
    }
    for (size_t i = 0; i < 4; i++) assert_true(readers[i].failed);
}

TEST(a_full_writer_stays_failed_until_it_is_reset) {
    uint8_t bytes[4];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_u64(&writer, 1);
    bt_write_u8(&writer, 1);
    assert_true(writer.failed);
    assert_int_equal(writer.length, 0);
    bt_writer_reset(&writer);
    assert_ptr_equal(bt_write_space(&writer, 4), bytes);
}

TEST(a_growing_writer_keeps_its_bytes_when_memory_runs_out) {
    counting_allocator counter;
    counting_allocator_start(&counter);
    bt_writer writer = bt_writer_growing(&counter.allocator);
    write_sample(&writer);
    counter.refuse_at = counter.calls + 1;
    assert_null(bt_write_space(&writer, 1000));
    assert_memory_equal(writer.data, sample, sizeof sample - 1);
    writer.failed = false;
    assert_null(bt_write_space(&writer, SIZE_MAX));
    bt_writer_free(&writer);
    assert_int_equal(counter.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_a_fixed_layout),
        cmocka_unit_test(input_that_is_cut_short_anywhere_fails),
        cmocka_unit_test(a_failed_reader_gives_only_zeros),
        cmocka_unit_test(varints_of_every_width_come_back),
        cmocka_unit_test(padded_and_overflowing_varints_are_refused),
        cmocka_unit_test(values_past_their_limits_are_refused),
        cmocka_unit_test(a_full_writer_stays_failed_until_it_is_reset),
        cmocka_unit_test(a_growing_writer_keeps_its_bytes_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
