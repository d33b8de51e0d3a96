/* The map gives a place in the array. */
#include "relay/index.h"

void bt_index_free(const baton_allocator *allocator, bt_index *index) {
    bt_free(allocator, index->entries.items);
    bt_id_map_free(allocator, &index->places);
    *index = (bt_index){0};
}

bool bt_index_add(const baton_allocator *allocator, bt_index *index, uint64_t id, void *object) {
    size_t count = index->entries.count;
    if (!BT_RESERVE(allocator, index->entries, count + 1) ||
        !bt_id_map_put(allocator, &index->places, id, (uint32_t)count)) {
        return false;
    }
    index->entries.items[index->entries.count++] = (bt_indexed){id, object};
    return true;
}

void *bt_index_find(const bt_index *index, uint64_t id) {
    const uint32_t *place = id ? bt_id_map_find(&index->places, id) : NULL;
    return place ? index->entries.items[*place].object : NULL;
}

void bt_index_remove(bt_index *index, uint64_t id) {
    const uint32_t *found = bt_id_map_find(&index->places, id);
    if (!found) return;
    uint32_t place = *found;
    bt_indexed last = index->entries.items[--index->entries.count];
    index->entries.items[place] = last;
    *bt_id_map_find(&index->places, last.id) = place;
    bt_id_map_remove(&index->places, id);
}
