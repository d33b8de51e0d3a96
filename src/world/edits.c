/* Each edit first gets all the memory that it needs, and only then touches the row. */
#include "world/edits.h"

#include "base/error.h"
#include "world/cell.h"
#include "world/container.h"
#include "world/state.h"

#include <string.h>

uint64_t bt_stamp_row(baton_world *world, bt_row *row) {
    row->changed = world->store.tables[row->type->rank].revision = ++world->revision;
    bt_store_reorder(&world->store, row, NULL);
    return row->changed;
}

static uint64_t stamp_field(baton_world *world, bt_row *row, const bt_field *field) {
    row->words[field->rank].bits = bt_stamp_row(world, row);
    return row->changed;
}

/* A list's element has changed when it has moved, since a patch names it by its index. */
static void stamp_moved(const bt_container *container, const bt_field *field, size_t from,
                        uint64_t revision) {
    if (field->shape.kind != BATON_KIND_LIST) return;
    for (size_t i = from; i < container->elements.count; i++) {
        bt_container_at(container, i)->bits = revision;
    }
}

static void swap_in(baton_world *world, bt_row *row, const bt_field *field, const bt_word *cell,
                    bool noticeable) {
    /* Numbers own nothing, so with no group open the journal has no part in their change. */
    if (world->journal.open_groups || !field->shape.part_count) {
        bt_journal_note(world, BT_CHANGE_CELL, row, field, 0);
    }
    bt_word *to = row->words + field->offset;
    for (uint32_t i = 0, words = field->shape.words; i < words; i++) to[i] = cell[i];
    if (field == row->type->parent || field == row->type->group) {
        bt_chains_file(&world->store, row, true);
    }
    if (noticeable) stamp_field(world, row, field);
}

/* The commonest write, to rounded numbers that need no journal. */
static void overwrite(baton_world *world, bt_row *row, const bt_field *field, const bt_word *cell) {
    bt_word *to = row->words + field->offset;
    const size_t lanes = field->shape.lane_count;
    uint64_t difference = 0;
    for (size_t i = 0; i < BT_MAX_LANES && i < lanes; i++) {
        difference |= to[i].bits ^ cell[i].bits;
        to[i] = cell[i];
        to[lanes + i] = cell[lanes + i];
    }
    if (difference) stamp_field(world, row, field);
}

baton_result bt_edit_cell(baton_world *world, bt_row *row, const bt_field *field,
                          const bt_word *cell) {
    const bt_shape *shape = &field->shape;
    const bt_word *old = row->words + field->offset;
    bt_word rounded[BT_MAX_CELL_WORDS];
    if (row->type->mode != BATON_MODE_AUTHORITY) {
        cell = memcpy(rounded, cell, shape->words * sizeof *cell);
        bt_cell_round(shape, rounded);
    }
    if (shape->lane_count && shape->part_count && !world->journal.open_groups) {
        overwrite(world, row, field, cell);
        return BATON_OK;
    }
    bool equal = bt_cell_equal(shape, old, cell);
    if (equal && bt_cell_identical(shape, old, cell)) return BATON_OK;
    if (!bt_journal_reserve(world, BT_CHANGE_CELL, field)) return BATON_ERROR_MEMORY;

    bt_word copy[2];
    if (bt_kind_is_text(shape->kind)) {
        bt_cell_from_text(bt_cell_text(cell), copy);
        if (!bt_cell_own(&world->pool, shape, copy)) return BATON_ERROR_MEMORY;
        cell = copy;
    }
    swap_in(world, row, field, cell, !equal);
    return BATON_OK;
}

baton_result bt_edit_reset(baton_world *world, bt_row *row, const bt_field *field) {
    const bt_word *cell = row->type->defaults + field->offset;
    bool equal = bt_field_is_default(row, field);
    if (equal && (bt_kind_is_container(field->shape.kind) ||
                  bt_cell_identical(&field->shape, row->words + field->offset, cell))) {
        return BATON_OK;
    }
    if (!bt_journal_reserve(world, BT_CHANGE_CELL, field)) return BATON_ERROR_MEMORY;
    swap_in(world, row, field, cell, !equal);
    return BATON_OK;
}

/* No group is open on a viewer, so there is nothing to journal. */
void bt_edit_count_blind_write(baton_world *world, bt_row *row, const bt_field *field) {
    if (world->role == BT_ROLE_VIEWER && (bt_row_unknown_fields(row) & bt_field_bit(field))) {
        stamp_field(world, row, field);
    }
}

static void round_element(const bt_field *field, bt_word *element) {
    for (uint32_t rank = 0; rank < field->member_count; rank++) {
        bt_cell_round(&field->members[rank].shape, element + field->members[rank].offset);
    }
}

static void round_elements(const bt_container *container, const bt_field *field) {
    for (size_t i = 0; i < bt_container_count(container); i++) {
        round_element(field, bt_container_at(container, i));
    }
}

void bt_edit_round(bt_row *row, uint64_t mask) {
    for (mask &= row->type->all_fields; mask; mask &= mask - 1) {
        const bt_field *field = &row->type->fields[bt_trailing_zeros(mask)];
        if (bt_kind_is_container(field->shape.kind)) {
            round_elements(bt_container_of(row, field), field);
        } else {
            bt_cell_round(&field->shape, row->words + field->offset);
        }
    }
}

static bool copy_element(baton_world *world, const bt_field *field, const bt_word *element,
                         bt_word *copy) {
    memcpy(copy + BT_KEY_OFFSET, element + BT_KEY_OFFSET,
           (field->element_words - BT_KEY_OFFSET) * sizeof *copy);
    if (field->type->mode != BATON_MODE_AUTHORITY) round_element(field, copy);
    return bt_element_own(&world->pool, field, copy);
}

baton_result bt_edit_insert(baton_world *world, bt_row *row, const bt_field *field, size_t index,
                            const bt_word *element) {
    bt_word copy[BT_MAX_ELEMENT_WORDS];
    bt_container *container = bt_container_make_room(&world->pool, row, field);
    if (!container || !bt_journal_reserve(world, BT_CHANGE_INSERT, field) ||
        !copy_element(world, field, element, copy)) {
        return BATON_ERROR_MEMORY;
    }
    bt_journal_note(world, BT_CHANGE_INSERT, row, field, index);
    copy[0].bits = stamp_field(world, row, field);
    bt_container_insert(container, field, index, copy);
    stamp_moved(container, field, index + 1, copy[0].bits);
    return BATON_OK;
}

baton_result bt_edit_remove(baton_world *world, bt_row *row, const bt_field *field, size_t index) {
    bt_container *container = bt_container_of(row, field);
    const bt_word *key = bt_container_at(container, index) + BT_KEY_OFFSET;
    if (!bt_journal_reserve(world, BT_CHANGE_REMOVE, field)) return BATON_ERROR_MEMORY;
    if (field->shape.kind == BATON_KIND_MAP &&
        !bt_container_note_removal(&world->pool, container, field, key, world->revision + 1)) {
        return BATON_ERROR_MEMORY;
    }
    bt_journal_note(world, BT_CHANGE_REMOVE, row, field, index);
    bt_container_remove(container, field, index);
    stamp_moved(container, field, index, stamp_field(world, row, field));
    return BATON_OK;
}

baton_result bt_edit_put(baton_world *world, bt_row *row, const bt_field *field, size_t index,
                         const bt_word *element) {
    bt_container *container = bt_container_of(row, field);
    if (index == bt_container_count(container)) {
        return bt_edit_insert(world, row, field, index, element);
    }
    const bt_word *old = bt_container_at(container, index);
    bool equal = bt_element_equal(field, old, element);
    if (equal && bt_element_identical(field, old, element)) return BATON_OK;

    bt_word copy[BT_MAX_ELEMENT_WORDS];
    if (!bt_journal_reserve(world, BT_CHANGE_REPLACE, field) ||
        !copy_element(world, field, element, copy)) {
        return BATON_ERROR_MEMORY;
    }
    bt_journal_note(world, BT_CHANGE_REPLACE, row, field, index);
    copy[0].bits = equal ? old[0].bits : stamp_field(world, row, field);
    bt_container_replace(container, field, index, copy);
    return BATON_OK;
}

baton_result bt_edit_truncate(baton_world *world, bt_row *row, const bt_field *field,
                              size_t length) {
    for (size_t count = bt_container_count(bt_container_of(row, field)); count > length; count--) {
        BT_TRY(bt_edit_remove(world, row, field, count - 1));
    }
    return BATON_OK;
}

baton_result bt_edit_put_next(baton_world *world, bt_row *row, const bt_field *field, size_t index,
                              const bt_word *element) {
    const bt_container *container = bt_container_of(row, field);
    while (field->shape.kind == BATON_KIND_MAP && index < bt_container_count(container)) {
        const bt_word *key = bt_container_at(container, index) + BT_KEY_OFFSET;
        int order = bt_cell_order(&field->key, key, element + BT_KEY_OFFSET);
        if (order == 0) break;
        if (order > 0) return bt_edit_insert(world, row, field, index, element);
        BT_TRY(bt_edit_remove(world, row, field, index));
    }
    return bt_edit_put(world, row, field, index, element);
}

baton_result bt_edit_put_entry(baton_world *world, bt_row *row, const bt_field *field,
                               const bt_word *element) {
    size_t index;
    if (bt_container_find(bt_container_of(row, field), field, element + BT_KEY_OFFSET, &index)) {
        return bt_edit_put(world, row, field, index, element);
    }
    return bt_edit_insert(world, row, field, index, element);
}

static baton_result copy_elements(baton_world *world, bt_row *row, const bt_field *field,
                                  const bt_container *model) {
    for (size_t i = 0; i < bt_container_count(model); i++) {
        BT_TRY(bt_edit_put_next(world, row, field, i, bt_container_at(model, i)));
    }
    return bt_edit_truncate(world, row, field, bt_container_count(model));
}

static baton_result copy_field(baton_world *world, bt_row *row, const bt_field *field,
                               const bt_word *cell) {
    if (!bt_kind_is_container(field->shape.kind)) {
        return bt_edit_cell(world, row, field, cell);
    }
    bt_journal_mark mark = bt_journal_open(world);
    return bt_journal_finish(world, mark, copy_elements(world, row, field, cell->container));
}

baton_result bt_edit_copy(baton_world *world, bt_row *row, const bt_row *model, uint64_t mask) {
    for (mask &= row->type->all_fields; mask;) {
        const bt_field *field = bt_take_field(row->type, &mask);
        BT_TRY(copy_field(world, row, field, model->words + field->offset));
    }
    return BATON_OK;
}
