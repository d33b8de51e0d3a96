/* Objects by nonzero id, in an array that can also be walked. All zero is empty. */
#ifndef BT_RELAY_INDEX_H
#define BT_RELAY_INDEX_H

#include "base/id_map.h"
#include "base/memory.h"

typedef struct bt_indexed {
    uint64_t id;
    void *object;
} bt_indexed;

typedef struct bt_index {
    BT_ARRAY(bt_indexed) entries; /* A removal moves the last into the gap, so walk backward. */
    bt_id_map places;
} bt_index;

/* The objects stay their owner's. */
void bt_index_free(const baton_allocator *allocator, bt_index *index);
/* For an id that it does not have. False if memory ran out. */
bool bt_index_add(const baton_allocator *allocator, bt_index *index, uint64_t id, void *object);
void *bt_index_find(const bt_index *index, uint64_t id);
void bt_index_remove(bt_index *index, uint64_t id);

#endif
