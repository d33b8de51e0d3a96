/* The byte writer. */
#include "base/writer.h"

#include "base/memory.h"

#include <string.h>

void bt_writer_free(bt_writer *writer) {
    if (writer->allocator) bt_free(writer->allocator, writer->data);
    *writer = bt_writer_growing(writer->allocator);
}

bool bt_writer_grow(bt_writer *writer, size_t length) {
    writer->failed =
        writer->failed || !writer->allocator || length > SIZE_MAX - writer->length ||
        !bt_grow(writer->allocator, &writer->data, &writer->capacity, writer->length + length, 1);
    return !writer->failed;
}

void bt_write_bytes(bt_writer *writer, const void *data, size_t length) {
    uint8_t *space = length ? bt_write_space(writer, length) : NULL;
    if (space) memcpy(space, data, length);
}

size_t bt_varint_bytes(uint64_t value) {
    return value ? (bt_bit_width(value) + 6) / 7 : 1;
}

void bt_write_varint(bt_writer *writer, uint64_t value) {
    uint8_t *space = bt_write_space(writer, bt_varint_bytes(value));
    if (!space) return;
    for (; value >= 0x80; value >>= 7) *space++ = (uint8_t)(value | 0x80);
    *space = (uint8_t)value;
}

void bt_write_double(bt_writer *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bt_write_u64(writer, bits);
}

void bt_write_blob(bt_writer *writer, const void *data, size_t length) {
    bt_write_varint(writer, length);
    bt_write_bytes(writer, data, length);
}

void bt_write_text(bt_writer *writer, const char *text) {
    bt_write_blob(writer, text, strlen(text));
}
