/* A dense array, with a map from link to place. */
#include "session/callers.h"

void bt_callers_free(const baton_allocator *allocator, bt_callers *callers) {
    bt_free(allocator, callers->all.items);
    bt_id_map_free(allocator, &callers->places);
    *callers = (bt_callers){0};
}

bt_caller *bt_callers_add(const baton_allocator *allocator, bt_callers *callers, bt_link_id link,
                          const bt_key *key, uint64_t now_us) {
    size_t place = callers->all.count;
    if (!BT_RESERVE(allocator, callers->all, place + 1) ||
        !bt_id_map_put(allocator, &callers->places, link, (uint32_t)place)) {
        return NULL;
    }
    callers->all.items[callers->all.count++] = (bt_caller){
        .link = link, .key = *key, .opened_us = now_us, .next_view = 1, .next_mirror = 1};
    return &callers->all.items[place];
}

void bt_callers_remove(bt_callers *callers, bt_link_id link) {
    const uint32_t *found = bt_id_map_find(&callers->places, link);
    if (!found) return;
    uint32_t place = *found;
    callers->all.items[place] = callers->all.items[--callers->all.count];
    uint32_t *moved = bt_id_map_find(&callers->places, callers->all.items[place].link);
    if (moved) *moved = place;
    bt_id_map_remove(&callers->places, link);
}

bt_caller *bt_callers_of_link(const bt_callers *callers, bt_link_id link) {
    const uint32_t *place = link ? bt_id_map_find(&callers->places, link) : NULL;
    return place ? &callers->all.items[*place] : NULL;
}

bt_caller *bt_callers_of_key(const bt_callers *callers, const bt_key *key) {
    bt_caller *newest = NULL;
    for (size_t i = 0; i < callers->all.count; i++) {
        bt_caller *caller = &callers->all.items[i];
        if (!caller->process || !bt_key_equal(&caller->key, key)) continue;
        if (!newest || caller->opened_us >= newest->opened_us) newest = caller;
    }
    return newest;
}
