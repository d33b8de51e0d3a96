/* An offset falls evenly to nothing, and a new one starts from what is left of the last. */
#include "play/offsets.h"

#include <string.h>

enum {
    FADE_US = 150000
};

bt_parts bt_parts_of_cell(const bt_shape *shape, const bt_word *cell) {
    bt_parts parts = {0};
    for (uint32_t i = 0; i < shape->part_count; i++)
        parts.of[i] = cell[shape->lane_count + i].number;
    return parts;
}

static bt_offset *find(const bt_offsets *offsets, baton_entity entity, const bt_field *field) {
    for (size_t i = 0; i < offsets->count; i++) {
        bt_offset *each = &offsets->items[i];
        if (each->entity == entity && each->field == field) return each;
    }
    return NULL;
}

static bt_parts shifted(const bt_offset *offset, const bt_parts *parts, uint64_t now_us) {
    if (!offset || now_us - offset->since_us >= FADE_US) return *parts;
    return bt_parts_plus(parts, 1 - (double)(now_us - offset->since_us) / FADE_US, &offset->parts);
}

static bool differs(const bt_saved_row *saved, const bt_row *row, const bt_field *field) {
    return field && memcmp(bt_saved_cell(saved, field), row->words + field->offset,
                           field->shape.words * sizeof(bt_word)) != 0;
}

static void absorb_row(bt_offsets *offsets, const bt_scope *scope, const bt_saved_row *saved,
                       const bt_row *row, uint64_t now_us) {
    const bt_type *type = row->type;
    bool jumps = differs(saved, row, type->teleport) || differs(saved, row, type->parent);
    for (uint64_t left = type->all_fields & ~bt_unstepped_fields(type); left;) {
        const bt_field *field = bt_take_field(type, &left);
        if (!field->shape.part_count || !(jumps || differs(saved, row, field))) continue;
        bt_offset *old = find(offsets, row->id, field);
        bt_parts now = bt_parts_of_cell(&field->shape, row->words + field->offset);
        bt_parts was = bt_parts_of_cell(&field->shape, bt_saved_cell(saved, field));
        was = shifted(old, &was, now_us);
        was = jumps ? now : bt_parts_near(field->shape.kind, &was, &now);
        bt_offset offset = {row->id, field, bt_parts_plus(&was, -1, &now), now_us};
        if (old) {
            *old = offset;
        } else if (!BT_PUSH(scope->allocator, *offsets, offset)) {
            return;
        }
    }
}

void bt_offsets_absorb(bt_offsets *offsets, const bt_scope *scope, const bt_snapshot *before,
                       uint64_t now_us) {
    for (size_t i = offsets->count; i-- > 0;) {
        if (now_us - offsets->items[i].since_us < FADE_US) continue;
        offsets->items[i] = offsets->items[--offsets->count];
    }
    for (const bt_saved_row *saved = NULL; (saved = bt_snapshot_next(before, saved));) {
        const bt_row *row = bt_world_row(scope->world, saved->id);
        if (row && row->type == saved->type) absorb_row(offsets, scope, saved, row, now_us);
    }
}

baton_value bt_offsets_draw(const bt_offsets *offsets, const bt_row *row, const bt_field *field,
                            uint64_t now_us) {
    bt_parts parts = bt_parts_of_cell(&field->shape, row->words + field->offset);
    parts = shifted(find(offsets, row->id, field), &parts, now_us);
    return bt_parts_value(field->shape.kind, &parts);
}
