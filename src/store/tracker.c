/* A spawned entity is stored with all its saved fields, so that a new default changes no saved
 * value. An authored one is stored only while it differs from its level, and only where. */
#include "store/tracker.h"

#include "store/kept.h"
#include "store/stored_field.h"
#include "store/stored_record.h"
#include "world/ids.h"
#include "world/journal.h"
#include "world/levels.h"
#include "world/pose.h"
#include "world/ties.h"

baton_result bt_tracker_start(bt_tracker *tracker, const baton_allocator *allocator,
                              const bt_books *books) {
    *tracker = (bt_tracker){
        .allocator = allocator, .books = books, .types = bt_saved_types_make(allocator, books)};
    return tracker->types ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_tracker_free(bt_tracker *tracker) {
    if (!tracker->allocator) return;
    bt_free(tracker->allocator, tracker->types);
    bt_free(tracker->allocator, tracker->by_slot.items);
    bt_free(tracker->allocator, tracker->gone.items);
    bt_free(tracker->allocator, tracker->carried.items);
    bt_id_map_free(tracker->allocator, &tracker->authored);
    *tracker = (bt_tracker){0};
}

bool bt_tracker_note_stored(bt_tracker *tracker, baton_entity id, const bt_row *row) {
    if (!row || bt_id_is_authored(id)) {
        tracker->records += !bt_id_map_find(&tracker->authored, id);
        return bt_id_map_put(tracker->allocator, &tracker->authored, id, 0);
    }
    bt_entities *slots = &tracker->by_slot;
    if (!BT_RESERVE(tracker->allocator, *slots, (size_t)row->slot + 1)) return false;
    while (slots->count <= row->slot) slots->items[slots->count++] = 0;
    tracker->records += slots->items[row->slot] != id;
    slots->items[row->slot] = id;
    return true;
}

void bt_tracker_mark_level(bt_tracker *tracker) {
    bt_world_keep_despawns(tracker->books->world);
    tracker->level = true;
    tracker->revision = tracker->despawns_revision = baton_world_revision(tracker->books->world);
}

static bool is_saved(const bt_tracker *tracker, const bt_row *row) {
    return row && tracker->types[row->type->rank].type;
}

/* Whether the save needs a change for it. */
static bool take_despawn(bt_tracker *tracker, const bt_despawn *despawn) {
    if (bt_id_is_authored(despawn->id)) {
        return is_saved(tracker, bt_pattern_of(tracker->books->world, despawn->id));
    }
    bt_entities *slots = &tracker->by_slot;
    if (despawn->slot >= slots->count || slots->items[despawn->slot] != despawn->id) return false;
    slots->items[despawn->slot] = 0;
    tracker->records--;
    return true;
}

void bt_tracker_note_despawns(bt_tracker *tracker) {
    if (!tracker->level) return;
    size_t count;
    const baton_world *world = tracker->books->world;
    const bt_despawn *despawns = bt_world_despawns(world, tracker->despawns_revision, &count);
    tracker->despawns_revision = baton_world_revision(world);
    for (size_t i = 0; i < count; i++) {
        if (!take_despawn(tracker, &despawns[i])) continue;
        if (!BT_PUSH(tracker->allocator, tracker->gone, despawns[i].id)) tracker->level = false;
    }
}

/* `row` is NULL for a tombstone. */
static void put(bt_tracker *tracker, bt_batch *batch, const bt_row *row, bt_stored_record *record,
                uint64_t fields) {
    const bt_row *pattern = bt_pattern_of(tracker->books->world, record->id);
    const bt_saved_type *saved = &tracker->types[(row ? row : pattern)->type->rank];
    if (pattern) {
        const bt_authored *listing =
            bt_catalogue_find(bt_world_catalogue(tracker->books->world), record->id);
        record->level = bt_span_of_text(listing->level);
        record->key = bt_span_of_text(listing->key);
    }
    record->revision = batch->head.revision;
    record->type = saved->name;
    size_t start = bt_stored_record_begin(&batch->bytes, record);
    while (fields) {
        const bt_field *field = bt_take_field(saved->type, &fields);
        bt_span name = bt_saved_field_name(saved, field);
        bt_write_blob(&batch->bytes, name.data, name.length);
        bt_stored_field_write(&batch->bytes, row, field);
    }
    bt_write_bytes(&batch->bytes, record->fields.data, record->fields.length);
    bt_stored_record_end(&batch->bytes, start, record->id);
    bt_batch_add(batch, record->id, start);
    if (!bt_tracker_note_stored(tracker, record->id, row)) batch->bytes.failed = true;
}

static void put_as_it_is(bt_tracker *tracker, bt_batch *batch, const bt_row *row) {
    bt_stored_record record = {
        .id = row->id, .owner = row->owner, .fields = bt_kept_fields(tracker->books, row->id)};
    uint64_t fields = tracker->types[row->type->rank].fields;
    const bt_row *pattern = bt_pattern_of(tracker->books->world, row->id);
    if (pattern) fields = bt_row_differences(row, pattern, fields);
    if (!pattern || fields || record.owner || record.fields.length) {
        put(tracker, batch, row, &record, fields);
    } else if (bt_id_map_find(&tracker->authored, row->id)) {
        bt_id_map_remove(&tracker->authored, row->id);
        tracker->records--;
        bt_batch_add(batch, row->id, batch->bytes.length);
    }
}

static bool is_carried(const bt_tracker *tracker, const bt_row *row) {
    return bt_row_is_attached(row) && !is_saved(tracker, bt_row_parent(tracker->books->world, row));
}

/* What carries it will not be there after a load, so it is stored as if it had been set down. */
static void put_row(bt_tracker *tracker, bt_batch *batch, bt_row *row) {
    baton_world *world = tracker->books->world;
    if (!is_carried(tracker, row)) {
        put_as_it_is(tracker, batch, row);
        return;
    }
    bt_journal_mark mark = bt_journal_open(world);
    if (bt_row_reattach(world, row, 0) != BATON_OK ||
        !BT_PUSH(tracker->allocator, tracker->carried, row->id)) {
        batch->bytes.failed = true;
    }
    put_as_it_is(tracker, batch, row);
    (void)bt_journal_finish(world, mark, BATON_PENDING); /* Undoes it. */
}

static void put_gone(bt_tracker *tracker, bt_batch *batch, baton_entity id) {
    bt_kept_forget(tracker->books, id);
    if (bt_id_is_authored(id)) {
        put(tracker, batch, NULL, &(bt_stored_record){.id = id, .tombstone = true}, 0);
    } else {
        bt_batch_add(batch, id, batch->bytes.length);
    }
}

/* Starts from an empty save, and adds what no row stands for. */
static void begin_whole(bt_tracker *tracker, bt_batch *batch) {
    const baton_world *world = tracker->books->world;
    batch->whole = true;
    tracker->revision = tracker->records = 0;
    tracker->by_slot.count = tracker->gone.count = tracker->carried.count = 0;
    bt_id_map_free(tracker->allocator, &tracker->authored);
    const bt_catalogue *catalogue = bt_world_catalogue(world);
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        const bt_authored *listing = &catalogue->listings.items[i];
        if (bt_cohort_lifetime(listing->cohort) == BATON_LIFETIME_PERMANENT &&
            bt_cohort_era(world, listing->cohort) && !bt_world_row(world, listing->id)) {
            put_gone(tracker, batch, listing->id);
        }
    }
    for (size_t i = 0; i < bt_kept_count(tracker->books); i++) {
        bt_kept kept = bt_kept_at(tracker->books, i);
        if (!kept.whole) continue;
        size_t start = batch->bytes.length;
        bt_write_bytes(&batch->bytes, kept.bytes.data, kept.bytes.length);
        bt_batch_add(batch, kept.id, start);
        tracker->records++;
    }
}

static bool is_dirty(const bt_tracker *tracker, const bt_row *row) {
    const bt_saved_type *saved = &tracker->types[row->type->rank];
    return saved->type && (row->owner_changed > tracker->revision ||
                           (bt_row_changes(row, tracker->revision) & saved->fields));
}

/* Those that are dirty come later, with the rest. `ids` may be rewritten, but never overtaken. */
static void put_though_clean(bt_tracker *tracker, bt_batch *batch, const baton_entity *ids,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        bt_row *row = bt_world_row(tracker->books->world, ids[i]);
        if (row && !is_dirty(tracker, row)) put_row(tracker, batch, row);
    }
}

void bt_tracker_capture(bt_tracker *tracker, bt_batch *batch) {
    if (!tracker->level) begin_whole(tracker, batch);
    for (size_t i = 0; i < tracker->gone.count; i++) {
        put_gone(tracker, batch, tracker->gone.items[i]);
    }
    size_t carried = tracker->carried.count;
    tracker->gone.count = tracker->carried.count = 0;
    put_though_clean(tracker, batch, tracker->carried.items, carried);
    put_though_clean(tracker, batch, batch->leavers.items, batch->leavers.count);
    for (bt_row *row = bt_world_newest_row(tracker->books->world);
         row && row->changed > tracker->revision; row = row->older) {
        if (is_dirty(tracker, row)) put_row(tracker, batch, row);
    }
    bt_tracker_mark_level(tracker);
    tracker->level = !batch->bytes.failed;
}
