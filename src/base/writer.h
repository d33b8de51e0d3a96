/* Builds bytes for the wire. Integers are little-endian; a varint is LEB128.
 *
 * A write that finds no room sets `failed` and does nothing, as do the writes after it, so a
 * caller checks once at the end. */
#ifndef BT_BASE_WRITER_H
#define BT_BASE_WRITER_H

#include <baton/core.h>

#include <string.h>

typedef struct bt_writer {
    uint8_t *data;
    size_t length, capacity;
    const baton_allocator *allocator; /* NULL: `data` is the caller's, and cannot grow. */
    bool failed;
} bt_writer;

static inline bt_writer bt_writer_growing(const baton_allocator *allocator) {
    return (bt_writer){.allocator = allocator};
}

static inline bt_writer bt_writer_over(void *data, size_t capacity) {
    return (bt_writer){.data = data, .capacity = capacity};
}

/* Starts again, and keeps the memory. */
static inline void bt_writer_reset(bt_writer *writer) {
    writer->length = 0;
    writer->failed = false;
}

void bt_writer_free(bt_writer *writer);
/* Makes room for `length` more, or marks the writer as failed. */
bool bt_writer_grow(bt_writer *writer, size_t length);

/* Appends `length` bytes (at least 1) for the caller to fill, or returns NULL. */
static inline uint8_t *bt_write_space(bt_writer *writer, size_t length) {
    bool fits = !writer->failed && length <= writer->capacity - writer->length;
    if (!fits && !bt_writer_grow(writer, length)) return NULL;
    writer->length += length;
    return writer->data + (writer->length - length);
}

void bt_write_bytes(bt_writer *writer, const void *data, size_t length);
/* The lowest `bytes` bytes of `value`. */
static inline void bt_write_uint(bt_writer *writer, uint64_t value, size_t bytes) {
    uint8_t *space = bt_write_space(writer, bytes);
    if (!space) return;
    for (size_t i = 0; i < bytes; i++) space[i] = (uint8_t)(value >> (8 * i));
}

void bt_write_varint(bt_writer *writer, uint64_t value);
void bt_write_double(bt_writer *writer, double value);
/* A varint length, then the bytes. */
void bt_write_blob(bt_writer *writer, const void *data, size_t length);
/* A blob of the text, without its terminator. */
void bt_write_text(bt_writer *writer, const char *text);

size_t bt_varint_bytes(uint64_t value);

static inline void bt_write_u8(bt_writer *writer, unsigned value) {
    bt_write_uint(writer, value, 1);
}

static inline void bt_write_u64(bt_writer *writer, uint64_t value) {
    const uint64_t one = 1;
    bool little_endian = *(const uint8_t *)&one == 1;
    uint8_t *space = little_endian ? bt_write_space(writer, sizeof value) : NULL;
    if (space) memcpy(space, &value, sizeof value);
    if (!little_endian) bt_write_uint(writer, value, sizeof value);
}

#endif
