/* The byte reader. Every read comes down to bt_read_span, which holds the one bounds check. */
#include "base/reader.h"

#include "base/text.h"

#include <string.h>

void bt_read_bytes(bt_reader *reader, void *to, size_t length) {
    bt_span span = bt_read_span(reader, length);
    memcpy(to, span.data, span.length);
    memset((uint8_t *)to + span.length, 0, length - span.length);
}

static uint64_t read_long_varint(bt_reader *reader) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = bt_read_u8(reader);
        bool padded = byte == 0 && shift > 0;
        if (padded || (shift == 63 && byte > 1)) break;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    bt_reader_fail(reader);
    return 0;
}

static inline uint64_t read_varint(bt_reader *reader) {
    return reader->left && *reader->at < 0x80 ? bt_read_u8(reader) : read_long_varint(reader);
}

uint64_t bt_read_varint(bt_reader *reader) {
    return read_varint(reader);
}

static inline uint64_t read_at_most(bt_reader *reader, uint64_t most) {
    uint64_t value = read_varint(reader);
    if (value <= most) return value;
    bt_reader_fail(reader);
    return 0;
}

uint64_t bt_read_at_most(bt_reader *reader, uint64_t most) {
    return read_at_most(reader, most);
}

/* Spelt out, so that a compiler makes one load of it. */
static uint64_t little_endian(const uint8_t *b) {
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

double bt_read_double(bt_reader *reader) {
    bt_span bytes = bt_read_span(reader, sizeof(double));
    uint64_t bits = bytes.length ? little_endian(bytes.data) : 0;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bt_span bt_read_blob(bt_reader *reader, size_t most_bytes) {
    return bt_read_span(reader, (size_t)read_at_most(reader, most_bytes));
}

void bt_read_text(bt_reader *reader, char *to, size_t capacity) {
    bt_span span = bt_read_blob(reader, capacity - 1);
    if (!bt_is_printable(span.data, span.length)) {
        bt_reader_fail(reader);
        span.length = 0;
    }
    memcpy(to, span.data, span.length);
    to[span.length] = '\0';
}
