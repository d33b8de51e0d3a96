/* A time for each link, kept so that the earliest is found without looking at the others. */
#ifndef BT_LINK_TIMERS_H
#define BT_LINK_TIMERS_H

#include "base/memory.h"

typedef struct bt_timer {
    struct bt_link *link;
    uint64_t due_us;
    size_t place; /* In the heap. */
} bt_timer;

typedef struct bt_timer_slot {
    uint64_t due_us;
    bt_timer *timer;
} bt_timer_slot;

/* All zero is empty. */
typedef struct bt_timers {
    BT_ARRAY(bt_timer_slot) heap;
} bt_timers;

void bt_timers_free(const baton_allocator *allocator, bt_timers *timers);
/* Makes room for one more. */
bool bt_timers_reserve(const baton_allocator *allocator, bt_timers *timers) BT_MUST_USE;
/* The timer starts out set to UINT64_MAX, which is never. It must not move until it is removed. */
void bt_timers_add(bt_timers *timers, bt_timer *timer, struct bt_link *link);
void bt_timers_remove(bt_timers *timers, const bt_timer *timer);
void bt_timers_set(bt_timers *timers, bt_timer *timer, uint64_t due_us);

static inline uint64_t bt_timers_next_us(const bt_timers *timers) {
    return timers->heap.count ? timers->heap.items[0].due_us : UINT64_MAX;
}

/* The link whose time is earliest, if that has come; or NULL. */
static inline struct bt_link *bt_timers_due(const bt_timers *timers, uint64_t now_us) {
    bool due = timers->heap.count && timers->heap.items[0].due_us <= now_us;
    return due ? timers->heap.items[0].timer->link : NULL;
}

#endif
