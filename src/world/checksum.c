/* The checksum is XXH64 over a series of pieces, each seeded with the hash so far. */
#include "world/checksum.h"

#include "world/audience.h"
#include "world/cell.h"
#include "world/cell_coding.h"
#include "world/container.h"

#include <string.h>
#include <xxhash.h>

static uint64_t add_number(uint64_t hash, uint64_t number) {
    uint8_t bytes[8];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_u64(&writer, number);
    return XXH64(bytes, sizeof bytes, hash);
}

static uint64_t add_cell(uint64_t hash, const bt_shape *shape, const bt_word *cell) {
    if (bt_kind_is_text(shape->kind)) return XXH64(cell->text, bt_cell_text(cell).length, hash);
    uint8_t bytes[BT_MAX_NUMBER_BYTES];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_cell_write(shape, cell, &writer);
    return XXH64(bytes, writer.length, hash);
}

static uint64_t add_container(uint64_t hash, const bt_field *field, const bt_container *container) {
    hash = add_number(hash, bt_container_count(container));
    for (size_t i = 0; i < bt_container_count(container); i++) {
        const bt_word *element = bt_container_at(container, i);
        if (field->key.kind) hash = add_cell(hash, &field->key, element + BT_KEY_OFFSET);
        for (uint32_t rank = 0; rank < field->member_count; rank++) {
            const bt_element_member *member = &field->members[rank];
            hash = add_cell(hash, &member->shape, element + member->offset);
        }
    }
    return hash;
}

uint64_t bt_row_checksum(uint64_t hash, const bt_row *row, uint64_t mask) {
    hash = XXH64(row->type->name, strlen(row->type->name), hash);
    hash = add_number(add_number(hash, row->id), row->owner);
    for (; mask; mask &= mask - 1) {
        const bt_field *field = &row->type->fields[bt_trailing_zeros(mask)];
        if (bt_field_is_own(field) && bt_field_is_default(row, field)) continue;
        if (bt_kind_is_container(field->shape.kind)) {
            hash = add_container(hash, field, bt_container_of(row, field));
        } else {
            hash = add_cell(hash, &field->shape, row->words + field->offset);
        }
    }
    return hash;
}

uint64_t bt_world_checksum(const baton_world *world, const bt_checksum_scope *scope) {
    const bt_layout *layout = bt_world_layout(world);
    const bt_row *viewer = bt_world_row(world, scope->viewer);
    if (viewer && viewer->type->id != BATON_TYPE_PLAYER) viewer = NULL;
    uint64_t hash = 0;
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        const bt_type *type = &layout->types[rank];
        if (scope->own_types ? bt_type_rolls_back(type) : type->own) continue;
        for (const bt_row *row = bt_world_first_row(world, type); row; row = row->next) {
            if (scope->accepts && !scope->accepts(scope->context, row)) continue;
            uint64_t seen = bt_row_audience(world, row, viewer);
            if (scope->every_field) seen = type->all_fields;
            if (type->last_input) seen &= ~bt_field_bit(type->last_input);
            hash = bt_row_checksum(hash, row, seen);
        }
    }
    return hash;
}

uint64_t baton_world_checksum(baton_world *world) {
    return world ? bt_world_checksum(world, &(bt_checksum_scope){.every_field = true}) : 0;
}

uint64_t baton_world_audience_checksum(baton_world *world, baton_player viewer) {
    return world ? bt_world_checksum(world, &(bt_checksum_scope){.viewer = viewer}) : 0;
}
