/* An arrival is appended to its type's table, and a departure's place is filled by the table's
 * last entity. Both ends take the same steps in the same order, so their places agree. */
#include "replicate/baseline.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/ids.h"

#include <string.h>

typedef enum step_kind {
    STEP_ADDED,
    STEP_SAMPLED,
    STEP_REMOVED
} step_kind;

/* In the journal it follows the entity as it was, so that the journal can be read from its end. */
typedef struct step {
    uint32_t rank, place;
    step_kind kind;
} step;

baton_result bt_baseline_start(bt_baseline *baseline, const baton_allocator *allocator,
                               const bt_layout *layout, uint64_t first_number) {
    *baseline = (bt_baseline){.allocator = allocator, .layout = layout};
    baseline->mark.next_number = first_number;
    baseline->tables = bt_allocate(allocator, layout->type_count, sizeof(bt_table));
    if (!baseline->tables) return BATON_ERROR_MEMORY;

    baseline->table_count = layout->type_count;
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        baseline->tables[rank].stride =
            (uint32_t)(sizeof(bt_tracked) + (layout->types[rank].quad_count * sizeof(bt_track)));
    }
    return BATON_OK;
}

void bt_baseline_free(bt_baseline *baseline) {
    for (uint32_t rank = 0; rank < baseline->table_count; rank++) {
        bt_free(baseline->allocator, baseline->tables[rank].bytes.items);
    }
    bt_free(baseline->allocator, baseline->tables);
    bt_free(baseline->allocator, baseline->updated.items);
    bt_free(baseline->allocator, baseline->saved_updated.items);
    bt_free(baseline->allocator, baseline->journal.items);
    bt_id_map_free(baseline->allocator, &baseline->places);
}

bool bt_baseline_search(const bt_baseline *baseline, const bt_table *table, baton_entity id,
                        uint32_t *place) {
    const uint32_t *found = bt_id_map_find(&baseline->places, id);
    if (!found || !bt_table_holds(table, *found, id)) return false;
    *place = *found;
    return true;
}

static baton_result note_step(bt_baseline *baseline, step_kind kind, uint32_t rank,
                              uint32_t place) {
    if (!baseline->tentative) return BATON_OK;
    const bt_table *table = &baseline->tables[rank];
    size_t count = baseline->journal.count + table->stride + sizeof(step);
    if (!BT_RESERVE(baseline->allocator, baseline->journal, count)) return BATON_ERROR_MEMORY;
    uint8_t *bytes = baseline->journal.items + baseline->journal.count;
    memcpy(bytes, bt_table_entity(table, place), table->stride);
    memcpy(bytes + table->stride, &(step){rank, place, kind}, sizeof(step));
    baseline->journal.count = count;
    return BATON_OK;
}

/* Records where the entity at this place is. The map has room. */
static void index_entity(bt_baseline *baseline, uint32_t rank, uint32_t place) {
    baton_entity id = bt_table_entity(&baseline->tables[rank], place)->id;
    bool indexed = bt_id_map_put(baseline->allocator, &baseline->places, id, place);
    BT_ASSERT(indexed);
}

static void move_entity(bt_baseline *baseline, uint32_t rank, uint32_t from, uint32_t to) {
    if (from == to) return;
    const bt_table *table = &baseline->tables[rank];
    memcpy(bt_table_entity(table, to), bt_table_entity(table, from), table->stride);
    index_entity(baseline, rank, to);
}

static void drop_entity(bt_baseline *baseline, uint32_t rank, uint32_t place) {
    bt_table *table = &baseline->tables[rank];
    baton_entity id = bt_table_entity(table, place)->id;
    bt_id_map_remove(&baseline->places, id);
    move_entity(baseline, rank, --table->count, place);
    table->unmoved = BT_MIN(table->unmoved, table->count);
}

/* The id may be there as another type than the entry's, after the host has loaded a world. */
static baton_result remove_if_present(bt_baseline *baseline, const bt_entry *entry) {
    const uint32_t *place = bt_id_map_find(&baseline->places, entry->id);
    if (!place) return BATON_OK;
    uint32_t rank = entry->type->rank;
    while (!bt_table_holds(&baseline->tables[rank], *place, entry->id)) {
        rank = (rank + 1) % baseline->table_count;
    }
    BT_TRY(note_step(baseline, STEP_REMOVED, rank, *place));
    drop_entity(baseline, rank, *place);
    return BATON_OK;
}

/* Its tracks are left for the caller to fill. */
static baton_result append(bt_baseline *baseline, const bt_entry *entry, uint32_t *place) {
    const baton_allocator *allocator = baseline->allocator;
    bt_table *table = &baseline->tables[entry->type->rank];
    size_t count = baseline->places.count + 1;
    if (!BT_RESERVE(allocator, table->bytes, ((size_t)table->count + 1) * table->stride) ||
        !bt_id_map_reserve(allocator, &baseline->places, count)) {
        return BATON_ERROR_MEMORY;
    }
    *place = table->count++;
    bt_table_entity(table, *place)->id = entry->id;
    index_entity(baseline, entry->type->rank, *place);
    if (!bt_id_is_authored(entry->id)) {
        baseline->mark.newest_id = BT_MAX(baseline->mark.newest_id, entry->id);
    }
    return note_step(baseline, STEP_ADDED, entry->type->rank, *place);
}

/* Gives what has rested the sample that it is owed, but for its timing. */
static void settle_tracks(bt_tracked *entity, const bt_type *type) {
    for (uint32_t at = 0; at < type->quad_count; at++) entity->tracks[at].newer_step = (bt_quad){0};
}

/* Takes the updates from `*at` that are of one type, and whose entities are at the places that they
 * name. Those are nearly all, and change nothing but their tracks. The first is such. */
static baton_result commit_placed(bt_baseline *baseline, const bt_outcome *outcome, size_t *at) {
    const bt_entry *entry = &outcome->entries[*at];
    const bt_entry *end = outcome->entries + outcome->entry_count;
    const bt_type *type = entry->type;
    const bt_table table = baseline->tables[type->rank];
    const bt_moment moment = bt_baseline_moment(baseline, type, outcome->header.tick);
    const bool tentative = baseline->tentative;
    bt_timing before = bt_table_entity(&table, entry->place)->timing;
    bt_timing after = bt_timing_after(before, moment);
    for (; entry < end && entry->type == type; entry++) {
        if (!bt_table_holds(&table, entry->place, entry->id)) break;
        if (tentative) BT_TRY(note_step(baseline, STEP_SAMPLED, type->rank, entry->place));
        bt_tracked *entity = bt_table_entity(&table, entry->place);
        if (entity->timing != before) {
            before = entity->timing;
            after = bt_timing_after(before, moment);
        }
        if (bt_has_rested(before, moment)) settle_tracks(entity, type);
        entity->timing = after;
        bt_tracks_add(entity->tracks, type->quads, type->quad_count, entry->fields,
                      outcome->quads + entry->quads_at);
    }
    *at = (size_t)(entry - outcome->entries);
    return BATON_OK;
}

/* Makes an entry that is not at the place it names into one that is. An arrival is repeated until
 * it is acknowledged, so the entity may be here already; its lanes are then one more sample. */
static baton_result commit_unplaced(bt_baseline *baseline, const bt_outcome *outcome,
                                    bt_entry entry) {
    if (bt_entry_leaves(&entry)) return remove_if_present(baseline, &entry);
    const bt_type *type = entry.type;
    bool known = bt_baseline_find(baseline, type, entry.id, &entry.place);
    bt_quad whole[BT_MAX_QUADS];
    bt_outcome alone = {
        .header = outcome->header, .entries = &entry, .quads = outcome->quads, .entry_count = 1};
    if (entry.kind == BT_ENTRY_ARRIVAL) {
        for (uint32_t at = 0; at < type->quad_count; at++) {
            const bt_quad_form *form = &type->quads[at];
            whole[at] = bt_quad_blend(form, entry.fields, outcome->quads[entry.quads_at + at],
                                      form->defaults);
        }
        alone.quads = whole;
        entry.quads_at = 0;
        entry.fields = type->all_fields;
    }
    if (known) return commit_placed(baseline, &alone, &(size_t){0});
    if (entry.kind != BT_ENTRY_ARRIVAL) return BATON_OK;

    BT_TRY(remove_if_present(baseline, &entry));
    BT_TRY(append(baseline, &entry, &entry.place));
    bt_tracked *entity = bt_table_entity(&baseline->tables[type->rank], entry.place);
    entity->timing = (uint32_t)outcome->header.tick;
    for (uint32_t at = 0; at < type->quad_count; at++) {
        entity->tracks[at] = (bt_track){.sample = whole[at]};
    }
    return BATON_OK;
}

baton_result bt_baseline_add(bt_baseline *baseline, const bt_outcome *outcome) {
    for (size_t at = 0; at < outcome->entry_count;) {
        const bt_entry *entry = &outcome->entries[at];
        if (entry->kind == BT_ENTRY_UPDATE &&
            bt_table_holds(&baseline->tables[entry->type->rank], entry->place, entry->id)) {
            BT_TRY(commit_placed(baseline, outcome, &at));
        } else {
            BT_TRY(commit_unplaced(baseline, outcome, outcome->entries[at++]));
        }
    }
    return BATON_OK;
}

static void swap_updated(bt_baseline *baseline) {
    bt_updated other = baseline->saved_updated;
    baseline->saved_updated = baseline->updated;
    baseline->updated = other;
}

baton_result bt_baseline_mark_committed(bt_baseline *baseline, const bt_outcome *outcome) {
    bool saves = baseline->tentative && baseline->mark.next_number == baseline->saved.next_number;
    bt_updated *updated = saves ? &baseline->saved_updated : &baseline->updated;
    if (!BT_RESERVE(baseline->allocator, *updated, outcome->updated.count))
        return BATON_ERROR_MEMORY;
    updated->count = outcome->updated.count;
    if (updated->count)
        memcpy(updated->items, outcome->updated.items, updated->count * sizeof(uint32_t));
    if (saves) swap_updated(baseline);

    const bt_frame_header *header = &outcome->header;
    baseline->mark.next_number = header->number + 1;
    baseline->mark.tick = header->tick;
    baseline->mark.tick_step = header->tick_step;
    baseline->mark.next_serial = header->next_serial;
    if (header->current) baseline->mark.rest_tick = header->tick;
    return BATON_OK;
}

baton_result bt_baseline_commit(bt_baseline *baseline, const bt_outcome *outcome) {
    BT_TRY(bt_baseline_add(baseline, outcome));
    return bt_baseline_mark_committed(baseline, outcome);
}

bt_places bt_baseline_updated(const bt_baseline *baseline, const bt_type *type) {
    const uint32_t *all = baseline->updated.items;
    size_t at = 0;
    while (at < baseline->updated.count && all[at] != type->rank) at += 2 + all[at + 1];
    if (at == baseline->updated.count) return (bt_places){NULL, 0};
    uint32_t universe = baseline->tables[type->rank].count;
    bt_places places = {all + at + 2, all[at + 1]};
    while (places.count > 0 && places.items[places.count - 1] >= universe) places.count--;
    return places.count < universe ? places : (bt_places){NULL, 0};
}

void bt_baseline_begin(bt_baseline *baseline) {
    baseline->tentative = true;
    baseline->saved = baseline->mark;
}

void bt_baseline_keep(bt_baseline *baseline) {
    baseline->tentative = false;
    baseline->journal.count = 0;
}

static void undo_step(bt_baseline *baseline) {
    step taken;
    memcpy(&taken, baseline->journal.items + (baseline->journal.count - sizeof taken),
           sizeof taken);
    bt_table *table = &baseline->tables[taken.rank];
    baseline->journal.count -= table->stride + sizeof taken;
    if (taken.kind == STEP_ADDED) {
        drop_entity(baseline, taken.rank, taken.place);
        return;
    }
    if (taken.kind == STEP_REMOVED) move_entity(baseline, taken.rank, taken.place, table->count++);
    memcpy(bt_table_entity(table, taken.place), baseline->journal.items + baseline->journal.count,
           table->stride);
    index_entity(baseline, taken.rank, taken.place);
}

void bt_baseline_undo(bt_baseline *baseline) {
    while (baseline->journal.count > 0) undo_step(baseline);
    if (baseline->mark.next_number != baseline->saved.next_number) swap_updated(baseline);
    baseline->mark = baseline->saved;
    baseline->tentative = false;
}
