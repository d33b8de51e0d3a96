/* The storage of a list or map, with what a patch needs to know of its past. NULL is an empty one
 * whose past is forgotten. */
#ifndef BT_WORLD_CONTAINER_H
#define BT_WORLD_CONTAINER_H

#include "world/element.h"
#include "world/ring.h"
#include "world/rows.h"

typedef struct bt_container {
    bt_ring elements; /* A map's are in the order of their keys. */
    size_t bytes;     /* The sum of their bt_element_bytes. */
    /* Keys that a map has lost, in order: each a revision, the key, and which removal it was. A key
     * stays here if it comes back. */
    bt_ring removed;
    size_t removed_bytes; /* The sum of those keys' bt_cell_bytes. */
    uint64_t removals;
    uint64_t forgotten; /* A patch since an earlier revision than this must be whole. */
} bt_container;

static inline bt_container *bt_container_of(const bt_row *row, const bt_field *field) {
    return row ? row->words[field->offset].container : NULL;
}

static inline size_t bt_container_count(const bt_container *container) {
    return container ? container->elements.count : 0;
}

static inline size_t bt_container_bytes(const bt_container *container) {
    return container ? container->bytes : 0;
}

static inline bt_word *bt_container_at(const bt_container *container, size_t index) {
    return bt_ring_at(&container->elements, index);
}

/* Makes sure that the row has a container, with room for one more element. NULL for no memory. */
bt_container *bt_container_make_room(bt_pool *pool, bt_row *row, const bt_field *field);
/* Gives back what a field's cell owns, whatever its kind. */
void bt_field_release(bt_pool *pool, const bt_field *field, const bt_word *cell);

/* Whether the map has the key. `index` is its place, or where it belongs. */
bool bt_container_find(const bt_container *map, const bt_field *field, const bt_word *key,
                       size_t *index);

/* These three move elements, with what they own, in and out. */
void bt_container_insert(bt_container *container, const bt_field *field, size_t index,
                         const bt_word *element);
void bt_container_replace(bt_container *container, const bt_field *field, size_t index,
                          const bt_word *element);
void bt_container_remove(bt_container *container, const bt_field *field, size_t index);

/* False if memory ran out. */
bool bt_container_note_removal(bt_pool *pool, bt_container *map, const bt_field *field,
                               const bt_word *key, uint64_t revision) BT_MUST_USE;

#endif
