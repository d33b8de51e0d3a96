/* The one bounds-checked reader for wire input; the counterpart of writer.h.
 *
 * A read past the end, or of a value that is not allowed, sets `failed` and gives zero, as do the
 * reads after it. So a decoder reads everything, checks once, and only then acts. */
#ifndef BT_BASE_READER_H
#define BT_BASE_READER_H

#include <baton/core.h>

/* Bytes that belong to someone else. */
typedef struct bt_span {
    const uint8_t *data;
    size_t length;
} bt_span;

typedef struct bt_reader {
    const uint8_t *at;
    size_t left;
    bool failed;
} bt_reader;

static inline bt_reader bt_reader_over(const void *data, size_t length) {
    return (bt_reader){.at = data, .left = length};
}

static inline void bt_reader_fail(bt_reader *reader) {
    reader->failed = true;
    reader->left = 0;
}

/* Whether everything was read, and all of it was good. */
static inline bool bt_reader_done(const bt_reader *reader) {
    return !reader->failed && reader->left == 0;
}

static inline bt_span bt_read_span(bt_reader *reader, size_t length) {
    if (length > reader->left) bt_reader_fail(reader);
    if (reader->failed || length == 0) return (bt_span){(const uint8_t *)"", 0};
    bt_span span = {reader->at, length};
    reader->at += length;
    reader->left -= length;
    return span;
}

void bt_read_bytes(bt_reader *reader, void *to, size_t length);
static inline uint64_t bt_read_uint(bt_reader *reader, size_t bytes) {
    bt_span span = bt_read_span(reader, bytes);
    uint64_t value = 0;
    for (size_t i = 0; i < span.length; i++) value |= (uint64_t)span.data[i] << (8 * i);
    return value;
}

/* Only the shortest form of each value is accepted. */
uint64_t bt_read_varint(bt_reader *reader);
/* A varint that must not be above `most`. */
uint64_t bt_read_at_most(bt_reader *reader, uint64_t most);
double bt_read_double(bt_reader *reader);
bt_span bt_read_blob(bt_reader *reader, size_t most_bytes);
/* A blob of printable text that fits `capacity` with its terminator. */
void bt_read_text(bt_reader *reader, char *to, size_t capacity);

static inline uint8_t bt_read_u8(bt_reader *reader) {
    return (uint8_t)bt_read_uint(reader, 1);
}

static inline uint64_t bt_read_u64(bt_reader *reader) {
    return bt_read_uint(reader, 8);
}

static inline bool bt_read_bool(bt_reader *reader) {
    return bt_read_at_most(reader, 1) == 1;
}

static inline bt_span bt_read_rest(bt_reader *reader) {
    return bt_read_span(reader, reader->left);
}

#endif
