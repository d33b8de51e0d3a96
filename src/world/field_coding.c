/* Fields to bytes, and bytes checked against a row and applied to it. */
#include "world/field_coding.h"

#include "base/error.h"
#include "world/cell.h"
#include "world/cell_coding.h"
#include "world/edits.h"
#include "world/patch.h"
#include "world/state.h"

void bt_field_write(const bt_row *row, const bt_field *field, uint64_t since, bt_writer *writer) {
    if (bt_kind_is_container(field->shape.kind)) {
        bt_patch_write(bt_container_of(row, field), field, since, writer);
    } else {
        bt_cell_write(&field->shape, row->words + field->offset, writer);
    }
}

void bt_field_skip(const bt_field *field, bt_reader *reader) {
    if (!bt_kind_is_container(field->shape.kind)) {
        bt_word cell[BT_MAX_CELL_WORDS];
        bt_cell_read(&field->shape, reader, cell);
        return;
    }
    bt_patch patch;
    bt_patch_begin(&patch, field, reader);
    bool more = true;
    while (more) more = bt_patch_next_removal(&patch) || bt_patch_next_element(&patch);
}

/* What a container would come to. */
typedef struct tally {
    size_t count;
    uint64_t bytes;
} tally;

static void tally_in(tally *total, const bt_field *field, const bt_word *element) {
    total->count++;
    total->bytes += bt_element_bytes(field, element);
}

static void tally_out(tally *total, const bt_field *field, const bt_word *element) {
    total->count--;
    total->bytes -= bt_element_bytes(field, element);
}

static void tally_list(const bt_container *list, bt_patch *patch, tally *total) {
    size_t count = total->count;
    for (size_t i = patch->length; i < count; i++) {
        tally_out(total, patch->field, bt_container_at(list, i));
    }
    while (bt_patch_next_element(patch)) {
        if (patch->index < count)
            tally_out(total, patch->field, bt_container_at(list, patch->index));
        tally_in(total, patch->field, patch->element);
    }
    if (total->count != patch->length) bt_reader_fail(patch->reader); /* There would be a gap. */
}

static void tally_out_key(const bt_container *map, const bt_patch *patch, tally *total) {
    size_t index;
    if (bt_container_find(map, patch->field, patch->element + BT_KEY_OFFSET, &index)) {
        tally_out(total, patch->field, bt_container_at(map, index));
    }
}

/* `again` is a second reading of the removals, kept level with the entries, since a key that was
 * both removed and set would be counted out twice. */
static void tally_map(const bt_container *map, bt_patch *patch, bt_patch *again, tally *total) {
    while (bt_patch_next_removal(patch)) tally_out_key(map, patch, total);
    bool more = bt_patch_next_removal(again);
    while (bt_patch_next_element(patch)) {
        int order = -1;
        while (more) {
            order = bt_cell_order(&patch->field->key, again->element + BT_KEY_OFFSET,
                                  patch->element + BT_KEY_OFFSET);
            if (order >= 0) break;
            more = bt_patch_next_removal(again);
        }
        if (order == 0) bt_reader_fail(patch->reader);
        tally_out_key(map, patch, total);
        tally_in(total, patch->field, patch->element);
    }
}

void bt_field_check(const bt_row *row, const bt_field *field, bt_reader *reader) {
    if (!bt_kind_is_container(field->shape.kind)) {
        bt_field_skip(field, reader);
        return;
    }
    bt_reader second = *reader;
    bt_patch patch;
    bt_patch_begin(&patch, field, reader);
    const bt_container *kept = patch.whole ? NULL : bt_container_of(row, field);
    tally total = {bt_container_count(kept), bt_container_bytes(kept)};
    if (field->shape.kind == BATON_KIND_LIST) {
        tally_list(kept, &patch, &total);
    } else {
        bt_patch again;
        bt_patch_begin(&again, field, &second);
        tally_map(kept, &patch, &again, &total);
    }
    if (total.count > field->capacity || total.bytes > field->shape.max_bytes)
        bt_reader_fail(reader);
}

/* Only a host knows every player. Others take its word, since a record may follow its mention. */
static bool names_a_stranger(const baton_world *world, const bt_shape *shape, const bt_word *cell) {
    if (shape->kind != BATON_KIND_PLAYER || world->role != BT_ROLE_HOST || !cell->bits)
        return false;
    const bt_row *row = bt_world_row(world, cell->bits);
    return !row || row->type->id != BATON_TYPE_PLAYER;
}

static bool element_names_a_stranger(const baton_world *world, const bt_patch *patch) {
    const bt_field *field = patch->field;
    for (uint32_t i = 0; i < field->member_count; i++) {
        const bt_element_member *member = &field->members[i];
        if (names_a_stranger(world, &member->shape, patch->element + member->offset)) return true;
    }
    return names_a_stranger(world, &field->key, patch->element + BT_KEY_OFFSET);
}

/* This and the next take a patch that has passed its check. */
static bool patch_names_a_stranger(const baton_world *world, const bt_field *field,
                                   bt_reader reader) {
    if (world->role != BT_ROLE_HOST) return false;
    bt_patch patch;
    bt_patch_begin(&patch, field, &reader);
    for (bool more = true; more;) more = bt_patch_next_removal(&patch);
    while (bt_patch_next_element(&patch)) {
        if (element_names_a_stranger(world, &patch)) return true;
    }
    return false;
}

static baton_result apply_patch(baton_world *world, bt_row *row, const bt_field *field,
                                bt_reader *reader) {
    bt_patch patch;
    bt_patch_begin(&patch, field, reader);
    while (bt_patch_next_removal(&patch)) {
        size_t index;
        const bt_word *key = patch.element + BT_KEY_OFFSET;
        if (bt_container_find(bt_container_of(row, field), field, key, &index)) {
            BT_TRY(bt_edit_remove(world, row, field, index));
        }
    }
    bool by_index = patch.whole || field->shape.kind == BATON_KIND_LIST;
    while (bt_patch_next_element(&patch)) {
        BT_TRY(by_index ? bt_edit_put_next(world, row, field, patch.index, patch.element)
                        : bt_edit_put_entry(world, row, field, patch.element));
    }
    return by_index ? bt_edit_truncate(world, row, field, patch.length) : BATON_OK;
}

static baton_result refuse(const bt_field *field) {
    return BT_FAIL(BATON_ERROR_DATA, "the bytes of field \"%s.%s\" are damaged.", field->type->name,
                   field->name);
}

baton_result bt_field_apply(baton_world *world, bt_row *row, const bt_field *field,
                            bt_reader *reader) {
    if (!bt_kind_is_container(field->shape.kind)) {
        bt_word cell[BT_MAX_CELL_WORDS];
        bt_cell_read(&field->shape, reader, cell);
        if (reader->failed) return refuse(field);
        if (names_a_stranger(world, &field->shape, cell)) return BATON_OK;
        return bt_edit_cell(world, row, field, cell);
    }
    bt_reader checked = *reader;
    bt_field_check(row, field, reader);
    if (reader->failed) return refuse(field);
    if (patch_names_a_stranger(world, field, checked)) return BATON_OK;
    bt_journal_mark mark = bt_journal_open(world);
    return bt_journal_finish(world, mark, apply_patch(world, row, field, &checked));
}
