/* A type's motion as quads: the lower halves of its lanes, in order of rank, four at a time. A
 * processor's vector unit takes a whole quad in each instruction. */
#ifndef BT_WORLD_QUADS_H
#define BT_WORLD_QUADS_H

#include "world/rows.h"

enum {
    BT_QUAD_LANES = 4,
    BT_MAX_QUADS = BATON_MAX_FIELDS * BT_MAX_LANES / BT_QUAD_LANES
};

typedef struct bt_quad {
    uint32_t lanes[BT_QUAD_LANES];
} bt_quad;

/* What each lane of one of a type's quads is. The last may have spare lanes, which no field has. */
typedef struct bt_quad_form {
    bt_quad offsets;                    /* In a row's words. */
    bt_quad lower_fields, upper_fields; /* The halves of its field's bit. */
    bt_quad wrap_half, wrap_mask;       /* An angle wraps to its own width. */
    bt_quad defaults;
    uint64_t fields; /* Those that have a lane here. */
} bt_quad_form;

/* Sets the type's `quads` and `quad_count`, and its fields' `first_lane`. Errors: MEMORY. */
baton_result bt_quads_compile(const baton_allocator *allocator, bt_type *type);

/* Whether the lane is of one of these fields. */
static inline bool bt_quad_has(const bt_quad_form *form, size_t lane, uint64_t fields) {
    return ((form->lower_fields.lanes[lane] & (uint32_t)fields) |
            (form->upper_fields.lanes[lane] & (uint32_t)(fields >> 32))) != 0;
}

static inline uint32_t bt_quads_lane(const bt_quad *quads, size_t lane) {
    return quads[lane / BT_QUAD_LANES].lanes[lane % BT_QUAD_LANES];
}

static inline void bt_quads_set_lane(bt_quad *quads, size_t lane, uint32_t value) {
    quads[lane / BT_QUAD_LANES].lanes[lane % BT_QUAD_LANES] = value;
}

/* A lane is its lower half, read as a signed number, plus 2^32 times this. So it is 0 for nearly
 * every lane that a game has. */
static inline uint32_t bt_upper_half(uint64_t lane) {
    return (uint32_t)((lane + (UINT64_C(1) << 31)) >> 32);
}

static inline int64_t bt_lane_of_halves(uint32_t lower, uint32_t upper) {
    return (int64_t)(((uint64_t)upper << 32) + (lower ^ (1U << 31)) - (UINT64_C(1) << 31));
}

/* Takes the lower halves. True if the row is wide: some upper half is not 0. */
static inline bool bt_row_quads(const bt_row *row, bt_quad *restrict quads) {
    uint64_t raised = 0;
    const bt_quad_form *form = row->type->quads;
    for (uint32_t left = row->type->quad_count; left > 0; left--, form++, quads++) {
        for (size_t i = 0; i < BT_QUAD_LANES; i++) {
            uint64_t lane = row->words[form->offsets.lanes[i]].bits;
            quads->lanes[i] = (uint32_t)lane;
            raised |= lane + (UINT64_C(1) << 31);
        }
    }
    return raised > UINT32_MAX;
}

/* Takes the upper halves of these fields. True if any is not 0. */
bool bt_row_upper_quads(const bt_row *row, uint64_t fields, bt_quad *quads);

#endif
