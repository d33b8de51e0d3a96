/* A stretch of an endless array: items are added at the end, dropped from the front, and found by
 * a position that never changes. They lie side by side in one block, which is reused. */
#ifndef BT_LINK_TAPE_H
#define BT_LINK_TAPE_H

#include "base/reader.h"

typedef struct bt_tape {
    uint8_t *block;
    size_t item_bytes;
    uint64_t first, end;    /* The positions held are from `first` to before `end`. */
    size_t start, capacity; /* In items; `start` is where `first` lies in the block. */
    size_t peak;            /* The most items held since the last trim. */
} bt_tape;

static inline bt_tape bt_tape_of(size_t item_bytes, uint64_t first) {
    return (bt_tape){.item_bytes = item_bytes, .first = first, .end = first};
}

static inline size_t bt_tape_count(const bt_tape *tape) {
    return (size_t)(tape->end - tape->first);
}

static inline bool bt_tape_holds(const bt_tape *tape, uint64_t position) {
    return position >= tape->first && position < tape->end;
}

/* The position must be held. */
static inline void *bt_tape_at(const bt_tape *tape, uint64_t position) {
    return tape->block + (tape->start + (size_t)(position - tape->first)) * tape->item_bytes;
}

void bt_tape_free(const baton_allocator *allocator, bt_tape *tape);
/* After this, adding `count` items cannot fail. It may move every item. */
bool bt_tape_reserve(const baton_allocator *allocator, bt_tape *tape, size_t count);
/* Adds `count` items (at least 1) for the caller to fill, or returns NULL. */
void *bt_tape_add(const baton_allocator *allocator, bt_tape *tape, size_t count);
/* Adds a varint length and then the data, to a tape of bytes. */
bool bt_tape_add_blob(const baton_allocator *allocator, bt_tape *tape, bt_span data);
/* Drops what lies before `position`, which may be past the end. The bytes stay as they are until
 * the next add or trim. */
void bt_tape_drop_before(bt_tape *tape, uint64_t position);
/* Gives back a block of over `keep_bytes` that has stood mostly empty since the last trim. */
void bt_tape_trim(const baton_allocator *allocator, bt_tape *tape, size_t keep_bytes);

#endif
