/* Putting things in order without allocating, as qsort may: all at once, or the first few. */
#ifndef BT_REPLICATE_SORT_H
#define BT_REPLICATE_SORT_H

#include "base/memory.h"

typedef struct bt_sort_item {
    uint64_t key;
    size_t index;
} bt_sort_item;

typedef BT_ARRAY(bt_sort_item) bt_sort_items;

/* Stable, and quick on what is nearly in order. `items` has room for twice `count`. Returns
 * whichever half ends up holding them, by rising key. */
const bt_sort_item *bt_sort(bt_sort_item *items, size_t count);

/* A heap's first item has its lowest key. */
void bt_heap_make(bt_sort_items *heap);
void bt_heap_pop(bt_sort_items *heap);

#endif
