/* The gap is moved by carrying items across it, one at a time. */
#include "world/ring.h"

#include "base/error.h"

#include <string.h>

/* `value` is below twice `span`. */
static size_t wrap(size_t value, size_t span) {
    return value < span ? value : value - span;
}

static size_t item_bytes(const bt_ring *ring) {
    return ring->stride * sizeof(bt_word);
}

static bt_word *slot_after_first(const bt_ring *ring, size_t distance) {
    return ring->words + wrap(ring->first + distance, ring->capacity) * ring->stride;
}

static void move_gap_before(bt_ring *ring, size_t index) {
    size_t ahead = wrap(index + ring->count - ring->turn, ring->count);
    if (ahead <= ring->count / 2) {
        for (; ahead > 0; ahead--) {
            memmove(slot_after_first(ring, ring->count), slot_after_first(ring, 0),
                    item_bytes(ring));
            ring->first = wrap(ring->first + 1, ring->capacity);
        }
    } else {
        for (; ahead < ring->count; ahead++) {
            ring->first = wrap(ring->first + ring->capacity - 1, ring->capacity);
            memmove(slot_after_first(ring, 0), slot_after_first(ring, ring->count),
                    item_bytes(ring));
        }
    }
}

void bt_ring_free(bt_pool *pool, bt_ring *ring) {
    bt_pool_give(pool, ring->words, ring->capacity * item_bytes(ring));
    *ring = (bt_ring){.stride = ring->stride};
}

bool bt_ring_reserve(bt_pool *pool, bt_ring *ring, size_t wanted) {
    if (wanted <= ring->capacity) return true;
    size_t bytes = bt_pool_block_bytes(wanted * item_bytes(ring));
    bt_ring grown = {.words = bt_pool_take(pool, bytes),
                     .stride = ring->stride,
                     .count = ring->count,
                     .capacity = bytes / item_bytes(ring)};
    if (!grown.words) return false;
    for (size_t i = 0; i < ring->count; i++) {
        memcpy(grown.words + i * ring->stride, bt_ring_at(ring, i), item_bytes(ring));
    }
    bt_ring_free(pool, ring);
    *ring = grown;
    return true;
}

bt_word *bt_ring_at(const bt_ring *ring, size_t index) {
    return slot_after_first(ring, wrap(index + ring->count - ring->turn, ring->count));
}

void bt_ring_insert(bt_ring *ring, size_t index, const bt_word *item) {
    BT_ASSERT(index <= ring->count && ring->count < ring->capacity);
    move_gap_before(ring, wrap(index, ring->count));
    memcpy(slot_after_first(ring, ring->count), item, item_bytes(ring));
    ring->count++;
    ring->turn = wrap(index + 1, ring->count);
}

void bt_ring_remove(bt_ring *ring, size_t index) {
    BT_ASSERT(index < ring->count);
    move_gap_before(ring, index);
    ring->first = wrap(ring->first + 1, ring->capacity);
    ring->count--;
    ring->turn = wrap(index, ring->count);
}
