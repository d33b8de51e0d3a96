/* A sequence of items of `stride` words each: a gap buffer whose two ends are joined.
 *
 * An edit costs its distance from the edit before, the short way round. So a queue takes constant
 * time for each item, and so does a sweep of edits from one end to the other. */
#ifndef BT_WORLD_RING_H
#define BT_WORLD_RING_H

#include "base/compiler.h"
#include "world/pool.h"
#include "world/shape.h"

/* Zero but for its stride is empty. The items fill the slots from `first` on, wrapping at the
 * capacity: those from index `turn` to the last, and then those before `turn`. */
typedef struct bt_ring {
    bt_word *words;
    size_t stride, count, capacity;
    size_t first, turn;
} bt_ring;

void bt_ring_free(bt_pool *pool, bt_ring *ring);
/* Makes room for `wanted` items in all. The room is never taken back. */
bool bt_ring_reserve(bt_pool *pool, bt_ring *ring, size_t wanted) BT_MUST_USE;
/* Any edit may move every item. */
bt_word *bt_ring_at(const bt_ring *ring, size_t index);
/* There must be room. */
void bt_ring_insert(bt_ring *ring, size_t index, const bt_word *item);
void bt_ring_remove(bt_ring *ring, size_t index);

#endif
