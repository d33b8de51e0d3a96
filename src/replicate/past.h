/* The recent past of what has been changing: a snapshot of each change, in a ring that holds the
 * last few rounds. All senders share it, in place of a track each of what they all predict alike.
 */
#ifndef BT_REPLICATE_PAST_H
#define BT_REPLICATE_PAST_H

#include "world/quads.h"

enum {
    BT_PAST_ROUNDS = 32
};

/* An entity's motion at the end of a round in which it changed. */
typedef struct bt_snapshot {
    uint64_t fields; /* Those that changed. */
    /* A streak is a run of rounds in each of which it moved for all to see, kept its ties, and
     * changed no field that has an upper half. */
    uint32_t previous; /* The streak's snapshot before this one; or else this one. */
    uint16_t streak;   /* How many are before this one, up to BT_PAST_ROUNDS. */
    bool wide;         /* Some lane has an upper half. */
    bt_quad quads[];
} bt_snapshot;

/* Positions count quads, and wrap. All zero is empty. */
typedef struct bt_past {
    bt_quad *ring;
    uint32_t capacity; /* 0, or a power of two. */
    uint32_t end;
    uint32_t kept_from;
    uint32_t starts[BT_PAST_ROUNDS]; /* By round. */
    uint64_t round;
} bt_past;

void bt_past_free(const baton_allocator *allocator, bt_past *past);
/* Forgets the oldest round. */
void bt_past_begin_round(bt_past *past);
/* False if memory ran out. Positions stay good. */
bool bt_past_grow(const baton_allocator *allocator, bt_past *past) BT_MUST_USE;

static inline bt_snapshot *bt_past_at(const bt_past *past, uint32_t position) {
    void *snapshot = &past->ring[position & (past->capacity - 1)];
    return snapshot;
}

static inline const bt_snapshot *bt_past_before(const bt_past *past, const bt_snapshot *snapshot,
                                                uint64_t rounds) {
    for (; rounds > 0; rounds--) snapshot = bt_past_at(past, snapshot->previous);
    return snapshot;
}

/* Makes room for a snapshot, which never wraps round the ring's end. False if memory ran out. */
static inline bool bt_past_add(const baton_allocator *allocator, bt_past *past, uint32_t quad_count,
                               uint32_t *position) {
    uint32_t size = 1 + quad_count;
    if (past->end - past->kept_from + (2 * size) > past->capacity &&
        !bt_past_grow(allocator, past)) {
        return false;
    }
    uint32_t before_end = past->capacity - (past->end & (past->capacity - 1));
    *position = past->end + (before_end < size ? before_end : 0);
    past->end = *position + size;
    return true;
}

#endif
