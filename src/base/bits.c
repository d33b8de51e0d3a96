/* The bit writer and reader. The reader takes its bytes one by one through the byte reader, so it
 * has no bounds check of its own. */
#include "base/bits.h"

#include "base/compiler.h"
#include "base/numbers.h"

enum {
    MAX_WIDTH_ZEROS = 6 /* In a number, whose width plus one is at most 65. */
};

void bt_write_unary(bt_bit_writer *writer, unsigned zeros) {
    for (; zeros >= 64; zeros -= 64) bt_write_bits(writer, 0, 64);
    bt_write_bits(writer, (uint64_t)1 << zeros, zeros + 1);
}

void bt_write_number(bt_bit_writer *writer, uint64_t value) {
    unsigned width = bt_bit_width(value);
    unsigned zeros = bt_bit_width((width + 1) / 2);
    bt_write_bits(writer, (uint64_t)((2 * (width + 1)) + 1) << zeros, (2 * zeros) + 1);
    bt_write_bits(writer, value, BT_MAX(width, 1) - 1);
}

unsigned bt_number_bits(uint64_t value) {
    unsigned width = bt_bit_width(value);
    return (2 * bt_bit_width((width + 1) / 2)) + BT_MAX(width, 1);
}

void bt_finish_writing_bits(bt_bit_writer *writer) {
    if (writer->held_count) {
        bt_write_uint(writer->bytes, writer->held, (writer->held_count + 7) / 8);
    }
    writer->held = 0;
    writer->held_count = 0;
}

void bt_fail_bits(bt_bit_reader *reader) {
    bt_reader_fail(&reader->bytes);
    reader->held = 0;
    reader->held_count = 0;
}

static bool take_byte(bt_bit_reader *reader) {
    bt_span byte = bt_read_span(&reader->bytes, 1);
    reader->held = byte.data[0];
    reader->held_count = (unsigned)byte.length * 8;
    return byte.length == 1;
}

uint64_t bt_read_bits(bt_bit_reader *reader, unsigned count) {
    uint64_t value = 0;
    for (unsigned done = 0; done < count;) {
        if (reader->held_count == 0 && !take_byte(reader)) return 0;
        unsigned part = BT_MIN(count - done, reader->held_count);
        value |= bt_low_bits(reader->held, part) << done;
        reader->held >>= part;
        reader->held_count -= part;
        done += part;
    }
    return value;
}

unsigned bt_read_unary(bt_bit_reader *reader, unsigned most) {
    unsigned zeros = 0;
    while (reader->held == 0) {
        zeros += reader->held_count;
        if (zeros > most || !take_byte(reader)) break;
    }
    unsigned run = reader->held ? bt_trailing_zeros(reader->held) : 0;
    if (reader->held == 0 || zeros + run > most) {
        bt_fail_bits(reader);
        return 0;
    }
    reader->held >>= run + 1;
    reader->held_count -= run + 1;
    return zeros + run;
}

uint64_t bt_read_number(bt_bit_reader *reader, uint64_t most) {
    unsigned zeros = bt_read_unary(reader, MAX_WIDTH_ZEROS);
    unsigned width = ((1U << zeros) | (unsigned)bt_read_bits(reader, zeros)) - 1;
    if (width == 0) return 0;
    if (width <= 64) {
        uint64_t value = ((uint64_t)1 << (width - 1)) | bt_read_bits(reader, width - 1);
        if (value <= most && !bt_bits_failed(reader)) return value;
    }
    bt_fail_bits(reader);
    return 0;
}

void bt_finish_reading_bits(bt_bit_reader *reader) {
    if (reader->held) bt_fail_bits(reader);
    reader->held_count = 0;
}
