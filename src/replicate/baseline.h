/* The baseline: what both ends of a stream know that the other knows.
 *
 * It is the result of committing, in order, exactly the frames that the receiver took. For each
 * type it holds a dense array of entities, so that a place in it is a short address, and for each
 * of them the tracks of its motion fields. Other fields need no copy. */
#ifndef BT_REPLICATE_BASELINE_H
#define BT_REPLICATE_BASELINE_H

#include "base/id_map.h"
#include "replicate/frame.h"
#include "replicate/motion.h"

typedef struct bt_tracked {
    baton_entity id;
    bt_timing timing;
    bt_track tracks[]; /* One for each of its type's quads. */
} bt_tracked;

/* One type's entities, each a bt_tracked of `stride` bytes. */
typedef struct bt_table {
    BT_ARRAY(uint8_t) bytes;
    uint32_t count, stride;
    uint32_t unmoved; /* No entity has left a place below this, since its reader last raised it. */
} bt_table;

typedef struct bt_baseline_mark {
    uint64_t next_number; /* One past the newest frame committed. */
    uint64_t tick, tick_step, next_serial;
    uint64_t rest_tick;     /* Of the newest frame that held no update back. */
    baton_entity newest_id; /* The highest that has arrived. */
} bt_baseline_mark;

typedef struct bt_baseline {
    const baton_allocator *allocator;
    const bt_layout *layout;
    bt_baseline_mark mark;
    bt_table *tables;     /* By the type's rank. */
    uint32_t table_count; /* Kept, so that the baseline can be freed after its world. */
    bt_id_map places;
    bt_updated updated; /* By the newest frame. */
    /* While `tentative`, what it takes to undo each step since `saved`. */
    bool tentative;
    bt_baseline_mark saved;
    bt_updated saved_updated; /* Once the mark has moved on. */
    BT_ARRAY(uint8_t) journal;
} bt_baseline;

/* Whatever the result, the baseline is then fit for bt_baseline_free. */
baton_result bt_baseline_start(bt_baseline *baseline, const baton_allocator *allocator,
                               const bt_layout *layout, uint64_t first_number);
void bt_baseline_free(bt_baseline *baseline);

/* Errors: MEMORY, with part of the frame committed. */
baton_result bt_baseline_commit(bt_baseline *baseline, const bt_outcome *outcome);
/* The two parts of that: the entries, and then the rest. */
baton_result bt_baseline_add(bt_baseline *baseline, const bt_outcome *outcome);
baton_result bt_baseline_mark_committed(bt_baseline *baseline, const bt_outcome *outcome);

/* The places of the type that the newest frame updated, as far as they still exist. None, if that
 * is all of them. */
bt_places bt_baseline_updated(const bt_baseline *baseline, const bt_type *type);

/* A receiver must commit before it can decode, and so before it knows that a frame is sound. */
void bt_baseline_begin(bt_baseline *baseline);
void bt_baseline_keep(bt_baseline *baseline);
void bt_baseline_undo(bt_baseline *baseline);

bool bt_baseline_search(const bt_baseline *baseline, const bt_table *table, baton_entity id,
                        uint32_t *place);

static inline bt_tracked *bt_table_entity(const bt_table *table, uint32_t place) {
    void *entity = &table->bytes.items[(size_t)place * table->stride];
    return entity;
}

static inline bool bt_table_holds(const bt_table *table, uint32_t place, baton_entity id) {
    return place < table->count && bt_table_entity(table, place)->id == id;
}

/* Whether the entity is there, as this type. `place` comes in as a guess, which saves a search
 * when it is right. */
static inline bool bt_baseline_find(const bt_baseline *baseline, const bt_type *type,
                                    baton_entity id, uint32_t *place) {
    const bt_table *table = &baseline->tables[type->rank];
    return bt_table_holds(table, *place, id) || bt_baseline_search(baseline, table, id, place);
}

/* A type with a rate of its own is left out of frames while it moves, so it is never taken to rest.
 */
static inline bt_moment bt_baseline_moment(const bt_baseline *baseline, const bt_type *type,
                                           uint64_t tick) {
    uint64_t since_rest = type->send_rate_hz ? UINT32_MAX : tick - baseline->mark.rest_tick;
    return (bt_moment){(uint32_t)tick, (uint32_t)BT_MIN(since_rest, UINT32_MAX)};
}

#endif
