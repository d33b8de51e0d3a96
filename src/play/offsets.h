/* What is added to a predicted entity as it is drawn, so that a correction fades in. */
#ifndef BT_PLAY_OFFSETS_H
#define BT_PLAY_OFFSETS_H

#include "play/snapshot.h"
#include "replicate/trail.h"

typedef struct bt_offset {
    baton_entity entity;
    const bt_field *field;
    bt_parts parts;
    uint64_t since_us;
} bt_offset;

typedef BT_ARRAY(bt_offset) bt_offsets;

/* The entities have just been moved from where `before` has them. Without memory, they jump. */
void bt_offsets_absorb(bt_offsets *offsets, const bt_scope *scope, const bt_snapshot *before,
                       uint64_t now_us);
baton_value bt_offsets_draw(const bt_offsets *offsets, const bt_row *row, const bt_field *field,
                            uint64_t now_us);

/* Those of a float, vector, angle or quat. */
bt_parts bt_parts_of_cell(const bt_shape *shape, const bt_word *cell);

#endif
