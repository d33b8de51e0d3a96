/* One send's changes, sorted into buckets so that a viewer reads only those that may concern it.
 *
 * A note's address is a line, which is hashed, and a place along it. Neighbours along a line are
 * neighbours in memory. Addresses may share a bucket, so a reader must judge what it finds. */
#ifndef BT_REPLICATE_NOTES_H
#define BT_REPLICATE_NOTES_H

#include "replicate/grid.h"
#include "world/rows.h"

enum {
    BT_NOTE_CELL_BITS = 1 /* Notes are few, so their cells are larger than the grid's. */
};

/* That an entity is worth a look. */
typedef struct bt_note {
    bt_point point;
    baton_entity id;
    const bt_row *row; /* NULL if it is gone. */
    uint32_t line;     /* Its hash. */
    unsigned along : 31;
    bool routine : 1; /* It is at `point`, and only its distance can have changed who sees it. */
    double step; /* If routine: how far it has gone in this round, or infinite if it was at rest. */
} bt_note;

typedef BT_ARRAY(bt_note) bt_notes;

/* All zero is empty. */
typedef struct bt_pigeonholes {
    bt_notes posted, sorted;
    bt_indices starts; /* Of each bucket in `sorted`, and then the end. */
    unsigned bucket_bits;
} bt_pigeonholes;

/* Indices in `sorted`. */
typedef struct bt_note_run {
    uint32_t start, end;
} bt_note_run;

void bt_pigeonholes_free(const baton_allocator *allocator, bt_pigeonholes *holes);
/* Replaces what was sorted with what has been posted since. False if memory ran out. */
bool bt_pigeonholes_sort(const baton_allocator *allocator, bt_pigeonholes *holes) BT_MUST_USE;
/* The notes from `first` to `last` along a line. The second run is for those that wrap round. */
void bt_pigeonholes_find(const bt_pigeonholes *holes, uint32_t line, uint32_t first, uint32_t last,
                         bt_note_run runs[2]);

/* Multiples of the golden ratio, and of its like in two dimensions, spread lines evenly. */
static inline uint32_t bt_line_of_cell(bt_cell_place place) {
    return (place.parts[1] * 0x9E3779B9U) + (place.parts[2] * 0xC13FA9A9U);
}

static inline uint32_t bt_line_of_key(uint64_t key) {
    return (uint32_t)((key * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

#endif
