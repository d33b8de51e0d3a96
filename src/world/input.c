/* A word of a cell is packed as its distance from the lowest that it can be, an enum as its rank,
 * and an exact number as its 64 bits. */
#include "world/input.h"

#include "base/error.h"
#include "world/cell.h"
#include "world/schema.h"

#include <string.h>

/* One word of a cell, as it is packed. */
typedef struct slot {
    uint64_t lowest;
    unsigned bits;
} slot;

static uint32_t slot_count(const bt_shape *shape) {
    if (shape->lane_count) return shape->lane_count;
    return shape->part_count ? shape->part_count : 1;
}

static slot slot_at(const bt_shape *shape, uint32_t index) {
    if (!shape->lane_count && shape->part_count) return (slot){0, 64};
    if (shape->kind == BATON_KIND_QUAT && index == 0) return (slot){0, 2};
    uint64_t span = (uint64_t)shape->highest - (uint64_t)shape->lowest;
    return (slot){(uint64_t)shape->lowest, bt_bit_width(span)};
}

uint32_t bt_input_field_bits(const bt_shape *shape) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < slot_count(shape); i++) bits += slot_at(shape, i).bits;
    return bits;
}

static void put_bits(uint8_t *packed, uint32_t at, unsigned count, uint64_t value) {
    for (unsigned i = 0; i < count; i++, at++) {
        unsigned others = packed[at / 8] & ~(1U << at % 8);
        packed[at / 8] = (uint8_t)(others | (value >> i & 1) << at % 8);
    }
}

static uint64_t get_bits(const uint8_t *packed, uint32_t at, unsigned count) {
    uint64_t value = 0;
    for (unsigned i = 0; i < count; i++, at++)
        value |= (uint64_t)(packed[at / 8] >> at % 8 & 1) << i;
    return value;
}

baton_result bt_input_put(const bt_input_field *field, const baton_value *value, uint8_t *packed) {
    const bt_shape *shape = &field->shape;
    bt_word cell[BT_MAX_CELL_WORDS];
    baton_result result = bt_cell_from_value(shape, value, cell);
    if (result != BATON_OK)
        return BT_FAIL(result, "input \"%s\" %s", field->name, baton_error_text());
    bt_cell_round(shape, cell);
    if (shape->kind == BATON_KIND_ENUM) cell[0].bits = shape->rank_of_enum[cell[0].bits];
    for (uint32_t i = 0, at = field->first_bit; i < slot_count(shape); i++) {
        slot place = slot_at(shape, i);
        put_bits(packed, at, place.bits, cell[i].bits - place.lowest);
        at += place.bits;
    }
    return BATON_OK;
}

static void unpack(const bt_input_field *field, const uint8_t *packed, bt_word *cell) {
    for (uint32_t i = 0, at = field->first_bit; i < slot_count(&field->shape); i++) {
        slot place = slot_at(&field->shape, i);
        cell[i].bits = get_bits(packed, at, place.bits) + place.lowest;
        at += place.bits;
    }
}

baton_value bt_input_get(const bt_input_field *field, const uint8_t *packed) {
    const bt_shape *shape = &field->shape;
    bt_word cell[BT_MAX_CELL_WORDS] = {0};
    unpack(field, packed, cell);
    if (shape->lane_count && shape->part_count) bt_parts_from_lanes(shape, cell);
    if (shape->kind == BATON_KIND_ENUM) cell[0].bits = shape->enum_at_rank[cell[0].bits];
    return bt_cell_value(shape, cell);
}

static bool is_allowed(const bt_shape *shape, const bt_word *cell) {
    if (shape->lane_count) {
        int64_t lanes[BT_MAX_LANES];
        for (uint32_t i = 0; i < BT_MAX_LANES; i++) lanes[i] = cell[i].integer;
        return bt_lanes_valid(shape, lanes);
    }
    const uint64_t minus_zero = UINT64_C(1) << 63;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        bool in_range = cell[i].number >= shape->min && cell[i].number <= shape->max;
        if (!in_range || cell[i].bits == minus_zero) return false;
    }
    return shape->part_count || cell[0].bits <= (uint64_t)shape->highest;
}

bool bt_input_is_valid(const bt_input_layout *layout, const uint8_t *packed) {
    for (uint32_t i = 0; i < layout->field_count; i++) {
        bt_word cell[BT_MAX_CELL_WORDS] = {0};
        unpack(&layout->fields[i], packed, cell);
        if (!is_allowed(&layout->fields[i].shape, cell)) return false;
    }
    return get_bits(packed, layout->bits, (8 * layout->bytes) - layout->bits) == 0;
}

baton_result bt_input_compile(const baton_allocator *allocator, const baton_schema *schema,
                              bt_input_layout *layout) {
    *layout = (bt_input_layout){0};
    if (schema->input_count == 0) return BATON_OK;
    layout->fields = bt_allocate(allocator, schema->input_count, sizeof *layout->fields);
    if (!layout->fields) return BATON_ERROR_MEMORY;
    layout->field_count = schema->input_count;
    for (uint32_t rank = 0; rank < schema->input_count; rank++) {
        uint32_t index = schema->input_at_rank[rank];
        const bt_declaration *declared = schema->inputs[index];
        bt_input_field *field = &layout->fields[index];
        *field = (bt_input_field){declared->name, declared->shape, layout->bits};
        layout->bits += bt_input_field_bits(&field->shape);
        BT_TRY(bt_input_put(field, &declared->default_value, layout->defaults));
    }
    layout->bytes = (layout->bits + 7) / 8;
    return BATON_OK;
}
