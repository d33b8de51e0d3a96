/* An entry is the link to the entity's one before, its old owner, a mask and the old values. */
#include "play/history.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/edits.h"
#include "world/field_coding.h"
#include "world/ids.h"
#include "world/receiving.h"

#include <string.h>

baton_result bt_history_start(bt_history *history, const baton_world_config *config, size_t ticks) {
    *history = (bt_history){.allocator = config->allocator};
    if (!BT_RESERVE(history->allocator, history->ticks, ticks)) return BATON_ERROR_MEMORY;
    while (history->ticks.count < ticks) {
        history->ticks.items[history->ticks.count++] = bt_writer_growing(history->allocator);
    }
    return baton_world_create(config, &history->latest);
}

void bt_history_free(bt_history *history) {
    if (!history->allocator) return;
    for (size_t i = 0; i < history->ticks.count; i++) bt_writer_free(&history->ticks.items[i]);
    bt_free(history->allocator, history->ticks.items);
    bt_free(history->allocator, history->biographies.items);
    bt_queue_free(history->allocator, &history->departed);
    baton_world_destroy(history->latest);
    *history = (bt_history){0};
}

static bt_writer *bytes_of(const bt_history *history, uint64_t tick) {
    return &history->ticks.items[tick % history->ticks.count];
}

static baton_result note_birth(bt_history *history, const bt_row *row, bt_row *kept) {
    const bt_type *type = &bt_world_layout(history->latest)->types[row->type->rank];
    if (!kept || row->id != BATON_SHARED) {
        if (kept) BT_TRY(bt_world_remove(history->latest, kept));
        BT_TRY(bt_world_insert(history->latest, type, row->id, row->owner, &kept));
    }
    if (!BT_RESERVE(history->allocator, history->biographies,
                    bt_world_slot_count(history->latest))) {
        return BATON_ERROR_MEMORY;
    }
    history->biographies.items[kept->slot] =
        (bt_biography){.born_tick = history->last_tick, .gone_tick = UINT64_MAX};
    return bt_edit_copy(history->latest, kept, row, type->all_fields);
}

static baton_result note_change(bt_history *history, const bt_row *row) {
    bt_row *kept = bt_world_row(history->latest, row->id);
    if (!kept || row->spawned > history->revision) return note_birth(history, row, kept);
    bt_history_link *last = &history->biographies.items[kept->slot].last_change;
    bt_writer *bytes = bytes_of(history, history->last_tick);
    uint64_t mask = bt_row_changes(row, history->revision);
    bt_history_link link = {history->last_tick, bytes->length};
    bt_write_varint(bytes, link.tick - last->tick);
    bt_write_varint(bytes, last->offset);
    bt_write_id(bytes, kept->owner);
    bt_write_varint(bytes, mask);
    for (uint64_t left = mask; left;)
        bt_field_write(kept, bt_take_field(kept->type, &left), 0, bytes);
    if (bytes->failed) return BATON_ERROR_MEMORY;
    *last = link;
    BT_TRY(bt_row_set_owner(history->latest, kept, row->owner));
    return bt_edit_copy(history->latest, kept, row, mask);
}

static baton_result note_departures(bt_history *history, const baton_world *world) {
    for (const baton_entity *id; (id = bt_queue_first(&history->departed));) {
        bt_row *kept = bt_world_row(history->latest, *id);
        uint64_t gone_tick = kept ? history->biographies.items[kept->slot].gone_tick : UINT64_MAX;
        if (gone_tick > history->first_tick && gone_tick != UINT64_MAX) break;
        if (gone_tick != UINT64_MAX) BT_TRY(bt_world_remove(history->latest, kept));
        bt_queue_pop(&history->departed);
    }
    size_t count;
    const bt_despawn *despawns = bt_world_despawns(world, history->revision, &count);
    for (size_t i = 0; i < count; i++) {
        const bt_row *kept = bt_world_row(history->latest, despawns[i].id);
        if (!kept) continue;
        baton_entity *id = bt_queue_push(history->allocator, &history->departed, sizeof *id);
        if (!id) return BATON_ERROR_MEMORY;
        *id = kept->id;
        history->biographies.items[kept->slot].gone_tick = history->last_tick;
    }
    return BATON_OK;
}

baton_result bt_history_note(bt_history *history, const baton_world *world, uint64_t tick) {
    uint64_t oldest = tick - BT_MIN(tick, history->ticks.count);
    history->first_tick = history->revision ? BT_MAX(history->first_tick, oldest) : tick;
    history->last_tick = tick;
    bt_writer_reset(bytes_of(history, tick));
    if (history->revision) BT_TRY(note_departures(history, world));
    for (const bt_row *row = bt_world_newest_row(world); row && row->changed > history->revision;
         row = row->older) {
        if (!row->type->own && !bt_type_rolls_back(row->type)) BT_TRY(note_change(history, row));
    }
    history->revision = baton_world_revision(world);
    return BATON_OK;
}

baton_result bt_history_read(const bt_history *history, baton_entity entity, uint64_t tick,
                             baton_world *into, bt_row **row) {
    *row = NULL;
    const bt_row *kept = bt_world_row(history->latest, entity);
    const bt_biography *life = kept ? &history->biographies.items[kept->slot] : NULL;
    if (!life || tick < life->born_tick || tick >= life->gone_tick) return BATON_OK;
    const bt_type *type = &bt_world_layout(into)->types[kept->type->rank];
    bt_row *past = bt_world_row(into, entity);
    if (!past) BT_TRY(bt_world_insert(into, type, entity, 0, &past));
    BT_TRY(bt_edit_copy(into, past, kept, type->all_fields));
    baton_player owner = kept->owner;
    for (bt_history_link link = life->last_change; link.tick > tick;) {
        const bt_writer *bytes = bytes_of(history, link.tick);
        bt_reader reader = bt_reader_over(bytes->data + link.offset, bytes->length - link.offset);
        link.tick -= bt_read_varint(&reader);
        link.offset = (size_t)bt_read_varint(&reader);
        owner = bt_read_id(&reader);
        for (uint64_t left = bt_read_varint(&reader); left;) {
            BT_TRY(bt_field_apply(into, past, bt_take_field(type, &left), &reader));
        }
    }
    bt_edit_round(past, type->all_fields);
    *row = past;
    return bt_row_set_owner(into, past, owner);
}
