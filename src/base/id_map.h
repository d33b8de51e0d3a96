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
void bt_id_map_remove(bt_id_map *map, uint64_t id);

/* These two need a map with a capacity. */
static inline size_t bt_id_map_home(const bt_id_map *map, uint64_t id) {
    uint64_t mixed = id * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(mixed >> (65 - bt_bit_width(map->capacity | 2)));
}

/* The slot that holds `id`, or the free one where it belongs. */
static inline bt_id_slot *bt_id_map_probe(const bt_id_map *map, uint64_t id) {
    size_t at = bt_id_map_home(map, id);
    while (map->slots[at].id && map->slots[at].id != id) at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

/* The value's place until the map next changes, or NULL. */
static inline uint32_t *bt_id_map_find(const bt_id_map *map, uint64_t id) {
    if (map->count == 0) return NULL;
    bt_id_slot *slot = bt_id_map_probe(map, id);
    return slot->id ? &slot->value : NULL;
}

static inline void bt_id_map_prefetch(const bt_id_map *map, uint64_t id) {
    if (map->count) bt_prefetch(&map->slots[bt_id_map_home(map, id)], 1);
}

#endif
