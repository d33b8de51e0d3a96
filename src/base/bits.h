/* Bits over bytes, lowest bit first. Failure is sticky, as in reader.h and writer.h.
 *
 * A "number" is any 64-bit value in a code that is short for small ones: with w its width in bits
 * and z the width of w + 1, less one: z zeros, a one, the low z bits of w + 1, and the low w - 1
 * bits of the value. So 0 takes one bit, 1 takes three, and 2 and 3 take four. */
#ifndef BT_BASE_BITS_H
#define BT_BASE_BITS_H

#include "base/reader.h"
#include "base/writer.h"

typedef struct bt_bit_writer {
    bt_writer *bytes;
    uint64_t held; /* Bits not yet in `bytes`: fewer than 64. */
    unsigned held_count;
} bt_bit_writer;

typedef struct bt_bit_reader {
    bt_reader bytes;
    uint64_t held; /* Bits taken from `bytes` and not yet read: fewer than 8 between calls. */
    unsigned held_count;
} bt_bit_reader;

/* The lowest `count` bits, up to 64. */
static inline uint64_t bt_low_bits(uint64_t value, unsigned count) {
    return count < 64 ? value & (((uint64_t)1 << count) - 1) : value;
}

/* `code` has no bit set but among its lowest `count`, which is up to 64. */
static inline void bt_write_code(bt_bit_writer *writer, uint64_t code, unsigned count) {
    unsigned before = writer->held_count;
    writer->held |= code << before;
    writer->held_count += count;
    if (writer->held_count < 64) return;
    bt_write_u64(writer->bytes, writer->held);
    writer->held = code >> 1 >> (63 - before);
    writer->held_count -= 64;
}

/* Writes the lowest `count` bits of `value`, up to 64. */
static inline void bt_write_bits(bt_bit_writer *writer, uint64_t value, unsigned count) {
    bt_write_code(writer, bt_low_bits(value, count), count);
}

static inline void bt_write_bit(bt_bit_writer *writer, bool bit) {
    bt_write_bits(writer, bit, 1);
}

/* `zeros` zeros, then a one. */
void bt_write_unary(bt_bit_writer *writer, unsigned zeros);
void bt_write_number(bt_bit_writer *writer, uint64_t value);
unsigned bt_number_bits(uint64_t value);
/* Pads with zeros to a whole byte, after which `bytes` holds everything. */
void bt_finish_writing_bits(bt_bit_writer *writer);

static inline bt_bit_reader bt_bit_reader_over(bt_span span) {
    return (bt_bit_reader){.bytes = bt_reader_over(span.data, span.length)};
}

static inline bool bt_bits_failed(const bt_bit_reader *reader) {
    return reader->bytes.failed;
}

static inline size_t bt_bits_left(const bt_bit_reader *reader) {
    return (reader->bytes.left * 8) + reader->held_count;
}

void bt_fail_bits(bt_bit_reader *reader);
uint64_t bt_read_bits(bt_bit_reader *reader, unsigned count);
/* Fails for more than `most` zeros. */
unsigned bt_read_unary(bt_bit_reader *reader, unsigned most);
/* Fails for a number above `most`. */
uint64_t bt_read_number(bt_bit_reader *reader, uint64_t most);
/* Passes over the padding, which must be zeros. What follows is read from `bytes`. */
void bt_finish_reading_bits(bt_bit_reader *reader);

static inline bool bt_read_bit(bt_bit_reader *reader) {
    return bt_read_bits(reader, 1) == 1;
}

#endif
