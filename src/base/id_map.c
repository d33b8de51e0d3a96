/* Open addressing with linear probing, at most half full. A removal shifts its followers back, so
 * there are no tombstones and a long-lived map never slows down. */
#include "base/id_map.h"

#include "base/memory.h"

void bt_id_map_free(const baton_allocator *allocator, bt_id_map *map) {
    bt_free(allocator, map->slots);
    *map = (bt_id_map){0};
}

bool bt_id_map_reserve(const baton_allocator *allocator, bt_id_map *map, size_t count) {
    if (count <= map->capacity / 2) return true;
    bt_id_map grown = {.count = map->count, .capacity = 8};
    while (grown.capacity / 2 < count && grown.capacity <= SIZE_MAX / 2) grown.capacity *= 2;
    grown.slots = bt_allocate(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].id) *bt_id_map_probe(&grown, map->slots[i].id) = map->slots[i];
    }
    bt_free(allocator, map->slots);
    *map = grown;
    return true;
}

bool bt_id_map_put(const baton_allocator *allocator, bt_id_map *map, uint64_t id, uint32_t value) {
    if (!bt_id_map_find(map, id)) {
        if (!bt_id_map_reserve(allocator, map, map->count + 1)) return false;
        map->count++;
    }
    *bt_id_map_probe(map, id) = (bt_id_slot){id, value};
    return true;
}

void bt_id_map_remove(bt_id_map *map, uint64_t id) {
    if (!bt_id_map_find(map, id)) return;
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(bt_id_map_probe(map, id) - map->slots);
    for (size_t at = (hole + 1) & mask; map->slots[at].id; at = (at + 1) & mask) {
        size_t from_home = (at - bt_id_map_home(map, map->slots[at].id)) & mask;
        if (from_home >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].id = 0;
    map->count--;
}
