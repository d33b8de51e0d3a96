/* The forms are set out in docs/protocol/world.md. */
#include "world/cell_coding.h"

#include "base/numbers.h"
#include "base/text.h"
#include "world/cell.h"
#include "world/ids.h"

#include <string.h>

/* An exact float is a binary32 where that holds it. Otherwise the binary32 has an exponent of all
 * ones, which no allowed value has; its other 24 bits are the top of the binary64, and five bytes
 * follow. This is done on the bits, since a game may have told its FPU to flush subnormals. */
enum {
    LONG_FORM = 0xFF,
    LONG_FORM_BYTES = 9,
    EXPONENT_GAP = 1023 - 127,
    DROPPED_BITS = 52 - 23
};

#define SIGN (UINT64_C(1) << 63)

static bool fits_binary32(uint64_t bits) {
    uint64_t exponent = (bits & ~SIGN) >> 52;
    bool normal = exponent > EXPONENT_GAP && exponent < EXPONENT_GAP + LONG_FORM;
    return (bits & ~SIGN) == 0 || (normal && bits % (UINT64_C(1) << DROPPED_BITS) == 0);
}

static void write_exact(bt_writer *writer, uint64_t bits) {
    uint64_t sign = (bits & SIGN) >> 32;
    uint64_t size = bits & ~SIGN;
    if (size == 0) {
        bt_write_uint(writer, 0, 4);
    } else if (fits_binary32(bits)) {
        bt_write_uint(writer, sign | (size - ((uint64_t)EXPONENT_GAP << 52)) >> DROPPED_BITS, 4);
    } else {
        bt_write_uint(writer, sign | (uint64_t)LONG_FORM << 23 | size >> 40, 4);
        bt_write_uint(writer, size, 5);
    }
}

static uint64_t read_exact(bt_reader *reader) {
    uint64_t head = bt_read_uint(reader, 4);
    uint64_t sign = (head << 32) & SIGN;
    uint64_t size = head & INT32_MAX;
    if (head == 0) return 0;
    if (size >> 23 == 0) bt_reader_fail(reader);
    if (size >> 23 != LONG_FORM) {
        return sign | ((size << DROPPED_BITS) + ((uint64_t)EXPONENT_GAP << 52));
    }
    uint64_t bits = sign | (size & 0x7FFFFF) << 40 | bt_read_uint(reader, 5);
    if (fits_binary32(bits)) bt_reader_fail(reader);
    return bits;
}

void bt_cell_write(const bt_shape *shape, const bt_word *cell, bt_writer *writer) {
    if (shape->lane_count) {
        for (uint32_t i = 0; i < shape->lane_count; i++) {
            bt_write_varint(writer, bt_zigzag(cell[i].integer));
        }
    } else if (shape->part_count) {
        for (uint32_t i = 0; i < shape->part_count; i++) write_exact(writer, cell[i].bits);
    } else if (bt_kind_is_text(shape->kind)) {
        bt_write_blob(writer, cell[0].text, bt_cell_text(cell).length);
    } else if (bt_kind_is_id(shape->kind)) {
        bt_write_id(writer, cell[0].bits);
    } else if (shape->kind == BATON_KIND_ENUM) {
        bt_write_varint(writer, shape->rank_of_enum[cell[0].bits]);
    } else {
        bt_write_varint(writer, cell[0].bits);
    }
}

static void read_lanes(const bt_shape *shape, bt_reader *reader, bt_word *cell) {
    int64_t lanes[BT_MAX_LANES] = {0};
    for (uint32_t i = 0; i < shape->lane_count; i++) lanes[i] = bt_unzigzag(bt_read_varint(reader));
    if (!bt_lanes_valid(shape, lanes)) {
        bt_reader_fail(reader);
        memset(lanes, 0, sizeof lanes);
    }
    bt_cell_from_lanes(shape, lanes, cell);
}

static void read_parts(const bt_shape *shape, bt_reader *reader, bt_word *cell) {
    for (uint32_t i = 0; i < shape->part_count; i++) {
        cell[i].bits = read_exact(reader);
        bool in_range = cell[i].number >= shape->min && cell[i].number <= shape->max;
        if (!in_range) bt_reader_fail(reader);
    }
}

static void read_text(const bt_shape *shape, bt_reader *reader, bt_word *cell) {
    bt_span text = bt_read_blob(reader, shape->max_bytes);
    if (shape->kind == BATON_KIND_STRING && !bt_is_utf8(text.data, text.length)) {
        bt_reader_fail(reader);
    }
    bt_cell_from_text(text, cell);
}

void bt_cell_read(const bt_shape *shape, bt_reader *reader, bt_word *cell) {
    if (shape->lane_count) {
        read_lanes(shape, reader, cell);
    } else if (shape->part_count) {
        read_parts(shape, reader, cell);
    } else if (bt_kind_is_text(shape->kind)) {
        read_text(shape, reader, cell);
    } else if (bt_kind_is_id(shape->kind)) {
        cell[0].bits = bt_read_id(reader);
    } else {
        uint64_t value = bt_read_at_most(reader, (uint64_t)shape->highest);
        cell[0].bits = shape->kind == BATON_KIND_ENUM ? shape->enum_at_rank[value] : value;
    }
}

size_t bt_cell_bytes(const bt_shape *shape, const bt_word *cell) {
    if (bt_kind_is_text(shape->kind)) {
        size_t length = bt_cell_text(cell).length;
        return bt_varint_bytes(length) + length;
    }
    uint8_t bytes[BT_MAX_NUMBER_BYTES];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_cell_write(shape, cell, &writer);
    return writer.length;
}

size_t bt_cell_worst_bytes(const bt_shape *shape) {
    if (shape->lane_count) {
        size_t lane = bt_varint_bytes(BT_MAX(bt_zigzag(shape->lowest), bt_zigzag(shape->highest)));
        return shape->kind == BATON_KIND_QUAT ? 1 + 3 * lane : shape->lane_count * lane;
    }
    if (shape->part_count) return (size_t)shape->part_count * LONG_FORM_BYTES;
    if (bt_kind_is_text(shape->kind)) return bt_varint_bytes(shape->max_bytes) + shape->max_bytes;
    if (bt_kind_is_id(shape->kind)) return BT_MAX_ID_BYTES;
    return bt_varint_bytes((uint64_t)shape->highest);
}
