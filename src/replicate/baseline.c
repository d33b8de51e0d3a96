/* An arrival is appended to its type's table, and a departure's place is filled by the table's
 * last entity. Both ends take the same steps in the same order, so their places agree. */
#include "replicate/baseline.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/ids.h"

#include <string.h>

/* A step in the journal is the entity's words as they were, then its place, rank and one of these,
 * so that it can be read from its end. */
typedef enum step {
    STEP_ADDED,
    STEP_SAMPLED,
    STEP_REMOVED
} step;

enum {
    STEP_WORDS = 3,
    BATCH = 64 /* Entities whose samples are added together, a field at a time. */
};

baton_result bt_baseline_start(bt_baseline *baseline, const baton_allocator *allocator,
                               const bt_layout *layout, uint64_t first_number) {
    *baseline = (bt_baseline){.allocator = allocator, .layout = layout};
    baseline->mark.next_number = first_number;
    baseline->tables = bt_allocate(allocator, layout->type_count, sizeof(bt_table));
    baseline->track_at = bt_allocate(allocator, (size_t)layout->field_count + 1, sizeof(uint32_t));
    if (!baseline->tables || !baseline->track_at) return BATON_ERROR_MEMORY;

    baseline->table_count = layout->type_count;
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        const bt_type *type = &layout->types[rank];
        bt_table *table = &baseline->tables[rank];
        table->stride = 1;
        for (uint64_t left = type->motion; left;) {
            const bt_field *field = bt_take_field(type, &left);
            baseline->track_at[field->id] = table->stride;
            table->stride += bt_track_words(&field->shape);
        }
    }
    return BATON_OK;
}

void bt_baseline_free(bt_baseline *baseline) {
    for (uint32_t rank = 0; rank < baseline->table_count; rank++) {
        bt_free(baseline->allocator, baseline->tables[rank].words.items);
    }
    bt_free(baseline->allocator, baseline->tables);
    bt_free(baseline->allocator, baseline->track_at);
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

static baton_result note_step(bt_baseline *baseline, step taken, uint32_t rank, uint32_t place) {
    if (!baseline->tentative) return BATON_OK;
    const bt_table *table = &baseline->tables[rank];
    size_t count = baseline->journal.count + table->stride + STEP_WORDS;
    if (!BT_RESERVE(baseline->allocator, baseline->journal, count)) return BATON_ERROR_MEMORY;
    uint64_t *words = baseline->journal.items + baseline->journal.count;
    memcpy(words, bt_table_entity(table, place), table->stride * sizeof *words);
    words[table->stride] = place;
    words[table->stride + 1] = rank;
    words[table->stride + 2] = taken;
    baseline->journal.count = count;
    return BATON_OK;
}

/* Records where the entity at this place is. The map has room. */
static void index_entity(bt_baseline *baseline, uint32_t rank, uint32_t place) {
    baton_entity id = bt_table_entity(&baseline->tables[rank], place)[0];
    bool indexed = bt_id_map_put(baseline->allocator, &baseline->places, id, place);
    BT_ASSERT(indexed);
}

static void move_entity(bt_baseline *baseline, uint32_t rank, uint32_t from, uint32_t to) {
    if (from == to) return;
    const bt_table *table = &baseline->tables[rank];
    memcpy(bt_table_entity(table, to), bt_table_entity(table, from),
           table->stride * sizeof(uint64_t));
    index_entity(baseline, rank, to);
}

static void drop_entity(bt_baseline *baseline, uint32_t rank, uint32_t place) {
    bt_table *table = &baseline->tables[rank];
    baton_entity id = bt_table_entity(table, place)[0];
    bt_id_map_remove(&baseline->places, id);
    move_entity(baseline, rank, --table->count, place);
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

static baton_result append(bt_baseline *baseline, const bt_entry *entry, uint32_t *place) {
    const baton_allocator *allocator = baseline->allocator;
    bt_table *table = &baseline->tables[entry->type->rank];
    size_t count = baseline->places.count + 1;
    if (!BT_RESERVE(allocator, table->words, ((size_t)table->count + 1) * table->stride) ||
        !bt_id_map_reserve(allocator, &baseline->places, count)) {
        return BATON_ERROR_MEMORY;
    }
    *place = table->count++;
    uint64_t *words = bt_table_entity(table, *place);
    memset(words, 0, table->stride * sizeof *words);
    words[0] = entry->id;
    index_entity(baseline, entry->type->rank, *place);
    if (!bt_id_is_authored(entry->id)) {
        baseline->mark.newest_id = BT_MAX(baseline->mark.newest_id, entry->id);
    }
    return note_step(baseline, STEP_ADDED, entry->type->rank, *place);
}

/* Entries of one type, each with its entity's words and the lanes that are yet to be added. */
typedef struct batch {
    const bt_type *type;
    uint64_t any_fields;
    size_t count;
    uint64_t fields[BATCH];
    bt_sample next[BATCH];
} batch;

static void add_batch(const bt_baseline *baseline, batch *taken, uint64_t tick) {
    for (uint64_t left = taken->any_fields; left;) {
        const bt_field *field = bt_take_field(taken->type, &left);
        const size_t track_at = baseline->track_at[field->id];
        const size_t lane_count = field->shape.lane_count;
        const unsigned rank = field->rank;
        bt_sample samples[BATCH + 1];
        bt_sample *sample = samples;
        for (size_t i = 0, count = taken->count; i < count; i++) {
            size_t has = (taken->fields[i] >> rank) & 1;
            *sample = (bt_sample){taken->next[i].track + track_at, taken->next[i].lanes};
            taken->next[i].lanes += has * lane_count;
            sample += has;
        }
        bt_samples_add(samples, (size_t)(sample - samples), &field->shape,
                       bt_baseline_moment(baseline, taken->type, tick));
    }
}

/* Takes the entries from `*at` that are of one type, and whose entities are at the places that they
 * name. Those are nearly all, and change nothing but their tracks. */
static baton_result commit_placed(bt_baseline *baseline, const bt_outcome *outcome, size_t *at) {
    const bt_entry *first = &outcome->entries[*at];
    const bt_entry *end = first + BT_MIN(outcome->entry_count - *at, BATCH);
    const bt_type *type = first->type;
    const bt_table table = baseline->tables[type->rank];
    batch taken;
    uint64_t any_fields = 0;
    size_t count = 0;
    for (const bt_entry *entry = first; entry < end && entry->type == type; entry++) {
        if (bt_entry_leaves(entry) || !bt_table_holds(&table, entry->place, entry->id)) break;
        any_fields |= taken.fields[count] = entry->fields;
        taken.next[count++] =
            (bt_sample){bt_table_entity(&table, entry->place), outcome->lanes + entry->lanes_at};
    }
    for (size_t i = 0; baseline->tentative && i < count; i++) {
        BT_TRY(note_step(baseline, STEP_SAMPLED, type->rank, first[i].place));
    }
    taken.type = type;
    taken.any_fields = any_fields & type->motion;
    taken.count = count;
    add_batch(baseline, &taken, outcome->header.tick);
    *at += count;
    return BATON_OK;
}

/* An arrival is repeated until it is acknowledged, so the entity may be here already; its lanes are
 * then one more sample. */
static baton_result commit_unplaced(bt_baseline *baseline, const bt_outcome *outcome,
                                    bt_entry entry) {
    if (bt_entry_leaves(&entry)) return remove_if_present(baseline, &entry);
    if (!bt_baseline_find(baseline, entry.type, entry.id, &entry.place)) {
        if (entry.kind != BT_ENTRY_ARRIVAL) return BATON_OK;
        BT_TRY(remove_if_present(baseline, &entry));
        BT_TRY(append(baseline, &entry, &entry.place));
    }
    size_t at = 0;
    return commit_placed(baseline, &(bt_outcome){outcome->header, &entry, outcome->lanes, 1}, &at);
}

baton_result bt_baseline_commit(bt_baseline *baseline, const bt_outcome *outcome) {
    for (size_t at = 0; at < outcome->entry_count;) {
        const bt_entry *entry = &outcome->entries[at];
        if (entry->kind == BT_ENTRY_UPDATE &&
            bt_table_holds(&baseline->tables[entry->type->rank], entry->place, entry->id)) {
            BT_TRY(commit_placed(baseline, outcome, &at));
        } else {
            BT_TRY(commit_unplaced(baseline, outcome, outcome->entries[at++]));
        }
    }
    const bt_frame_header *header = &outcome->header;
    baseline->mark.next_number = header->number + 1;
    baseline->mark.tick = header->tick;
    baseline->mark.tick_step = header->tick_step;
    baseline->mark.next_serial = header->next_serial;
    if (header->current) baseline->mark.rest_tick = header->tick;
    return BATON_OK;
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
    const uint64_t *tail = baseline->journal.items + (baseline->journal.count - STEP_WORDS);
    uint32_t place = (uint32_t)tail[0];
    uint32_t rank = (uint32_t)tail[1];
    bt_table *table = &baseline->tables[rank];
    baseline->journal.count -= table->stride + STEP_WORDS;
    if (tail[2] == STEP_ADDED) {
        drop_entity(baseline, rank, place);
        return;
    }
    if (tail[2] == STEP_REMOVED) move_entity(baseline, rank, place, table->count++);
    memcpy(bt_table_entity(table, place), tail - table->stride, table->stride * sizeof *tail);
    index_entity(baseline, rank, place);
}

void bt_baseline_undo(bt_baseline *baseline) {
    while (baseline->journal.count > 0) undo_step(baseline);
    baseline->mark = baseline->saved;
    baseline->tentative = false;
}
