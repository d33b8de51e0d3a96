/* A binary heap in which each timer knows its place. */
#include "link/timers.h"

#include "base/error.h"

static void put(bt_timers *timers, size_t place, bt_timer_slot slot) {
    timers->heap.items[place] = slot;
    slot.timer->place = place;
}

/* Fills the hole at `place` with the slot, after moving the hole to where that belongs. */
static void settle(bt_timers *timers, size_t place, bt_timer_slot slot) {
    const bt_timer_slot *slots = timers->heap.items;
    for (; place > 0 && slot.due_us < slots[(place - 1) / 2].due_us; place = (place - 1) / 2) {
        put(timers, place, slots[(place - 1) / 2]);
    }
    for (size_t child; (child = 2 * place + 1) < timers->heap.count; place = child) {
        if (child + 1 < timers->heap.count && slots[child + 1].due_us < slots[child].due_us) {
            child++;
        }
        if (slot.due_us <= slots[child].due_us) break;
        put(timers, place, slots[child]);
    }
    put(timers, place, slot);
}

void bt_timers_free(const baton_allocator *allocator, bt_timers *timers) {
    bt_free(allocator, timers->heap.items);
    *timers = (bt_timers){0};
}

bool bt_timers_reserve(const baton_allocator *allocator, bt_timers *timers) {
    return BT_RESERVE(allocator, timers->heap, timers->heap.count + 1);
}

void bt_timers_add(bt_timers *timers, bt_timer *timer, struct bt_link *link) {
    BT_ASSERT(timers->heap.count < timers->heap.capacity);
    *timer = (bt_timer){.link = link, .due_us = UINT64_MAX};
    put(timers, timers->heap.count++, (bt_timer_slot){UINT64_MAX, timer});
}

void bt_timers_remove(bt_timers *timers, const bt_timer *timer) {
    bt_timer_slot last = timers->heap.items[--timers->heap.count];
    if (last.timer != timer) settle(timers, timer->place, last);
}

void bt_timers_set(bt_timers *timers, bt_timer *timer, uint64_t due_us) {
    if (due_us == timer->due_us) return;
    timer->due_us = due_us;
    settle(timers, timer->place, (bt_timer_slot){due_us, timer});
}
