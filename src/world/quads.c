/* A spare lane reads the same word as its quad's first, so that taking a quad needs no test. */
#include "world/quads.h"

#include "base/memory.h"

static void describe_lane(bt_quad_form *form, size_t at, const bt_field *field, uint32_t lane) {
    uint32_t half = (uint32_t)((UINT64_C(1) << field->shape.wrap_bits) >> 1);
    for (size_t i = at; i < (at ? at + 1 : BT_QUAD_LANES); i++) {
        form->offsets.lanes[i] = field->offset + lane;
    }
    form->lower_fields.lanes[at] = (uint32_t)bt_field_bit(field);
    form->upper_fields.lanes[at] = (uint32_t)(bt_field_bit(field) >> 32);
    form->wrap_half.lanes[at] = half;
    form->wrap_mask.lanes[at] = (2 * half) - 1;
    form->defaults.lanes[at] = (uint32_t)field->type->defaults[field->offset + lane].bits;
    form->fields |= bt_field_bit(field);
}

baton_result bt_quads_compile(const baton_allocator *allocator, bt_type *type) {
    uint32_t lanes = 0;
    for (uint32_t rank = 0; rank < type->field_count; rank++) {
        type->fields[rank].first_lane = lanes;
        lanes += type->fields[rank].shape.lane_count;
    }
    if (lanes == 0) return BATON_OK;
    type->quad_count = (lanes + BT_QUAD_LANES - 1) / BT_QUAD_LANES;
    type->quads = bt_allocate(allocator, type->quad_count, sizeof *type->quads);
    if (!type->quads) return BATON_ERROR_MEMORY;

    for (uint64_t left = type->motion; left;) {
        const bt_field *field = bt_take_field(type, &left);
        for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
            size_t at = field->first_lane + lane;
            describe_lane(&type->quads[at / BT_QUAD_LANES], at % BT_QUAD_LANES, field, lane);
        }
    }
    return BATON_OK;
}

bool bt_row_upper_quads(const bt_row *row, uint64_t fields, bt_quad *quads) {
    bool wide = false;
    for (fields &= row->type->motion; fields;) {
        const bt_field *field = bt_take_field(row->type, &fields);
        for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
            uint32_t upper = bt_upper_half(row->words[field->offset + lane].bits);
            bt_quads_set_lane(quads, field->first_lane + lane, upper);
            wide |= upper != 0;
        }
    }
    return wide;
}
