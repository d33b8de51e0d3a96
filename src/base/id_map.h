/* A hash map from nonzero 64-bit ids to 32-bit values. All zero is empty. */
#ifndef BT_BASE_ID_MAP_H
#define BT_BASE_ID_MAP_H

#include "base/compiler.h"

#include <baton/core.h>

typedef struct bt_id_slot {
    uint64_t id; /* 0 in a free slot. */
    uint32_t value;
} bt_id_slot;

typedef struct bt_id_map {
    bt_id_slot *slots;
    size_t count, capacity; /* The capacity is 0 or a power of two. */
} bt_id_map;

void bt_id_map_free(const baton_allocator *allocator, bt_id_map *map);
/* After this, no put fails while the map holds at most `count` ids. */
bool bt_id_map_reserve(const baton_allocator *allocator, bt_id_map *map, size_t count) BT_MUST_USE;
/* Adds or replaces. Replacing never fails. */
bool bt_id_map_put(const baton_allocator *allocator, bt_id_map *map, uint64_t id, uint32_t value);
/* The value's place until the map next changes, or NULL. */
uint32_t *bt_id_map_find(const bt_id_map *map, uint64_t id);
void bt_id_map_remove(bt_id_map *map, uint64_t id);

#endif
