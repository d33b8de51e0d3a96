/* A stable sort that never allocates, as qsort may, and is quick on what is nearly in order. */
#ifndef BT_REPLICATE_SORT_H
#define BT_REPLICATE_SORT_H

#include <baton/core.h>

typedef struct bt_sort_item {
    uint64_t key;
    size_t index;
} bt_sort_item;

/* `items` has room for twice `count`. Returns whichever half ends up holding them, by rising key.
 */
const bt_sort_item *bt_sort(bt_sort_item *items, size_t count);

#endif
