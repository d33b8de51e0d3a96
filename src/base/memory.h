/* All memory comes through the caller's allocator. A refusal sets the error text. */
#ifndef BT_BASE_MEMORY_H
#define BT_BASE_MEMORY_H

#include "base/compiler.h"

#include <baton/core.h>

/* `allocator` itself, or the C library's for NULL. An object keeps a copy, and its parts point at
 * that copy. */
baton_allocator bt_allocator_or_default(const baton_allocator *allocator);

/* Zeroed memory for `count` items, or NULL. */
void *bt_allocate(const baton_allocator *allocator, size_t count, size_t item_bytes);
/* As realloc. */
void *bt_resize(const baton_allocator *allocator, void *block, size_t count, size_t item_bytes);
/* `allocator` may itself be inside `block`. */
void bt_free(const baton_allocator *allocator, void *block);

/* A growing array. All zero is empty. */
#define BT_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all, and is false if memory ran out. */
#define BT_RESERVE(allocator, array, wanted)                                                       \
    ((wanted) <= (array).capacity ||                                                               \
     bt_grow(allocator, &(array).items, &(array).capacity, wanted, sizeof *(array).items))

/* Appends `item`, and is false if memory ran out. */
#define BT_PUSH(allocator, array, item)                                                            \
    (BT_RESERVE(allocator, array, (array).count + 1) &&                                            \
     ((array).items[(array).count++] = (item), true))

/* `items` is the address of the array's pointer. */
bool bt_grow(const baton_allocator *allocator, void *items, size_t *capacity, size_t wanted,
             size_t item_bytes) BT_MUST_USE;

#endif
