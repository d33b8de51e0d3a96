/* A head is a varint of the type's rank and the verb, plus one; an id; an owner, for the verbs that
 * have one; and, but for a removal, a mask. */
#include "play/changes.h"

#include "base/error.h"
#include "base/id_map.h"
#include "world/cell_coding.h"
#include "world/field_coding.h"
#include "world/ids.h"
#include "world/receiving.h"

#include <string.h>

static bool names_owner(bt_verb verb) {
    return verb == BT_VERB_MAKE || verb == BT_VERB_GIVE;
}

void bt_change_write_head(bt_writer *writer, const bt_change_head *head) {
    bt_write_varint(writer, 1 + (uint64_t)head->type->rank * BT_VERBS + head->verb);
    bt_write_id(writer, head->id);
    if (names_owner(head->verb)) bt_write_id(writer, head->owner);
    if (head->verb != BT_VERB_REMOVE) bt_write_varint(writer, head->mask);
}

bool bt_change_read_head(bt_reader *reader, const bt_layout *layout, bt_change_head *head) {
    uint64_t code = bt_read_at_most(reader, (uint64_t)layout->type_count * BT_VERBS);
    if (code-- == 0) return false;
    *head = (bt_change_head){&layout->types[code / BT_VERBS], (bt_verb)(code % BT_VERBS),
                             .id = bt_read_id(reader)};
    if (names_owner(head->verb)) head->owner = bt_read_id(reader);
    if (head->verb != BT_VERB_REMOVE) head->mask = bt_read_at_most(reader, head->type->all_fields);
    bool possible = head->type->id == BATON_TYPE_SHARED
                        ? head->id == BATON_SHARED && head->verb != BT_VERB_REMOVE
                        : bt_id_is_minted(head->id);
    if (!possible) bt_reader_fail(reader);
    return !reader->failed;
}

static void write_saved(bt_writer *writer, const bt_saved_row *saved, bt_verb verb, uint64_t mask) {
    const bt_type *type = saved->type;
    bt_change_write_head(writer, &(bt_change_head){type, verb, saved->id, saved->owner, mask});
    bt_reader tail = bt_saved_tail(saved);
    for (uint64_t left = mask ? mask | type->indirect : 0; left;) {
        const bt_field *field = bt_take_field(type, &left);
        if (!(type->indirect & bt_field_bit(field))) {
            bt_cell_write(&field->shape, bt_saved_cell(saved, field), writer);
            continue;
        }
        bt_span bytes = bt_take_field_bytes(field, &tail);
        if (mask & bt_field_bit(field)) bt_write_bytes(writer, bytes.data, bytes.length);
    }
}

void bt_changes_write(bt_writer *writer, const bt_snapshot *from, const bt_snapshot *to) {
    const bt_saved_row *cursor = bt_snapshot_next(to, NULL);
    for (const bt_saved_row *old = NULL; (old = bt_snapshot_next(from, old));) {
        if (!bt_snapshot_seek(to, &cursor, old->type, old->id)) {
            write_saved(writer, old, BT_VERB_REMOVE, 0);
        }
    }
    cursor = bt_snapshot_next(from, NULL);
    for (const bt_saved_row *saved = NULL; (saved = bt_snapshot_next(to, saved));) {
        const bt_saved_row *old = bt_snapshot_seek(from, &cursor, saved->type, saved->id);
        uint64_t mask = old ? bt_saved_differences(old, saved) : saved->type->all_fields;
        if (!old || old->owner != saved->owner) {
            write_saved(writer, saved, old ? BT_VERB_GIVE : BT_VERB_MAKE, mask);
        } else if (mask) {
            write_saved(writer, saved, BT_VERB_WRITE, mask);
        }
    }
    bt_write_u8(writer, 0);
}

static void skip_values(bt_reader *reader, bt_change_head head) {
    while (head.mask) bt_field_skip(bt_take_field(head.type, &head.mask), reader);
}

void bt_changes_check(bt_reader *reader, const bt_layout *layout, bool of_match) {
    for (bt_change_head head; bt_change_read_head(reader, layout, &head);) {
        if (bt_type_rolls_back(head.type) != of_match) bt_reader_fail(reader);
        skip_values(reader, head);
    }
}

static baton_result apply_change(baton_world *world, bt_change_head head, bt_reader *reader) {
    bt_row *row = bt_world_row(world, head.id);
    if (!row && head.verb == BT_VERB_MAKE) {
        BT_TRY(bt_world_insert(world, head.type, head.id, head.owner, &row));
    }
    if (!row || row->type != head.type) {
        skip_values(reader, head);
        return BATON_OK;
    }
    if (head.verb == BT_VERB_REMOVE) return bt_world_remove(world, row);
    if (names_owner(head.verb)) BT_TRY(bt_row_set_owner(world, row, head.owner));
    if (head.verb == BT_VERB_MAKE) BT_TRY(bt_row_reset(world, row, ~head.mask));
    while (head.mask)
        BT_TRY(bt_field_apply(world, row, bt_take_field(head.type, &head.mask), reader));
    return BATON_OK;
}

baton_result bt_changes_apply(baton_world *world, bt_reader *reader) {
    for (bt_change_head head; bt_change_read_head(reader, bt_world_layout(world), &head);) {
        BT_TRY(apply_change(world, head, reader));
    }
    return BATON_OK;
}

void bt_state_write(bt_writer *writer, const bt_scope *scope, const bt_snapshot *snapshot) {
    bt_changes_write(writer, &(bt_snapshot){0}, snapshot);
    bt_span regions = bt_snapshot_regions(scope, snapshot);
    for (size_t i = 0; regions.length && i < scope->regions.count; i++) {
        const bt_region *region = &scope->regions.items[i];
        bt_write_text(writer, region->name);
        bt_write_blob(writer, regions.data, region->bytes);
        regions.data += region->bytes;
    }
}

static baton_result read_regions(const bt_scope *scope, bt_reader reader, bool keep) {
    for (size_t i = 0; i < scope->regions.count; i++) {
        const bt_region *region = &scope->regions.items[i];
        char name[sizeof region->name];
        bt_read_text(&reader, name, sizeof name);
        bt_span bytes = bt_read_blob(&reader, region->bytes);
        if (reader.failed || bytes.length != region->bytes || strcmp(name, region->name) != 0) {
            return BT_FAIL(BATON_ERROR_SCHEMA, "the match has no state \"%s\" of %zu bytes.",
                           region->name, region->bytes);
        }
        if (keep) memcpy(region->memory, bytes.data, bytes.length);
    }
    if (bt_reader_done(&reader)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_SCHEMA, "the match has state that this machine has not registered.");
}

static baton_result remove_unlisted(const bt_scope *scope, bt_reader reader, bt_id_map *listed) {
    for (bt_change_head head; bt_change_read_head(&reader, bt_world_layout(scope->world), &head);) {
        if (!bt_id_map_put(scope->allocator, listed, head.id, 0)) return BATON_ERROR_MEMORY;
        skip_values(&reader, head);
    }
    for (size_t i = 0; i < scope->types.count; i++) {
        bt_row *next = bt_world_first_row(scope->world, scope->types.items[i]);
        for (bt_row *row; (row = next);) {
            next = row->next;
            if (!bt_id_map_find(listed, row->id)) BT_TRY(bt_world_remove(scope->world, row));
        }
    }
    return BATON_OK;
}

baton_result bt_state_apply(const bt_scope *scope, bt_span state, bool with_regions) {
    bt_reader reader =
        state.length ? bt_reader_over(state.data, state.length) : bt_reader_over("", 1);
    bt_reader regions = reader;
    bt_changes_check(&regions, bt_world_layout(scope->world), true);
    if (regions.failed) return BT_FAIL(BATON_ERROR_DATA, "the match's state is malformed.");
    if (with_regions) BT_TRY(read_regions(scope, regions, false));
    bt_id_map listed = {0};
    baton_result result = remove_unlisted(scope, reader, &listed);
    bt_id_map_free(scope->allocator, &listed);
    BT_TRY(result);
    BT_TRY(bt_changes_apply(scope->world, &reader));
    return with_regions ? read_regions(scope, regions, true) : BATON_OK;
}

void bt_match_edit_write(bt_writer *writer, const bt_snapshot *from, const bt_snapshot *to) {
    if (!from) bt_write_u8(writer, 0);
    bt_changes_write(writer, from ? from : &(bt_snapshot){0}, to);
}

void bt_match_edit_check(bt_reader *reader, const bt_layout *layout) {
    bt_reader rest = *reader;
    if (bt_read_u8(&rest) == 0) *reader = rest;
    bt_changes_check(reader, layout, true);
}

baton_result bt_match_edit_apply(const bt_scope *scope, bt_span edit) {
    if (!edit.data[0])
        return bt_state_apply(scope, (bt_span){edit.data + 1, edit.length - 1}, false);
    bt_reader reader = bt_reader_over(edit.data, edit.length);
    return bt_changes_apply(scope->world, &reader);
}
