/* The ring only doubles, so what did not wrap round its end before does not after. */
#include "replicate/past.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"

#include <string.h>

enum {
    LEAST_QUADS = 16 * BT_MAX_QUADS,
    MOST_QUADS = 1 << 30
};

_Static_assert(sizeof(bt_snapshot) == sizeof(bt_quad), "A snapshot's head takes one position.");

void bt_past_free(const baton_allocator *allocator, bt_past *past) {
    bt_free(allocator, past->ring);
}

void bt_past_begin_round(bt_past *past) {
    past->starts[++past->round % BT_PAST_ROUNDS] = past->end;
    past->kept_from = past->starts[(past->round + 1) % BT_PAST_ROUNDS];
}

bool bt_past_grow(const baton_allocator *allocator, bt_past *past) {
    if (past->capacity == MOST_QUADS) {
        (void)BT_FAIL(BATON_ERROR_MEMORY, "there is no room for so many changes.");
        return false;
    }
    uint32_t capacity = BT_MAX(2 * past->capacity, LEAST_QUADS);
    bt_quad *ring = bt_resize(allocator, past->ring, capacity, sizeof *ring);
    if (!ring) return false;
    /* A position is now in one half or the other. */
    memcpy(ring + past->capacity, ring, past->capacity * sizeof *ring);
    past->ring = ring;
    past->capacity = capacity;
    return true;
}
