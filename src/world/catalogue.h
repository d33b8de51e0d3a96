/* A list of authored entities: what each is called, and where it belongs. All zero is empty. */
#ifndef BT_WORLD_CATALOGUE_H
#define BT_WORLD_CATALOGUE_H

#include "base/id_map.h"
#include "base/memory.h"

#include <baton/levels.h>

typedef struct bt_authored {
    baton_entity id;
    uint64_t cohort; /* See levels.h. */
    uint32_t avatar;
    char *level; /* Its own block, which the key follows. */
    const char *key;
} bt_authored;

typedef struct bt_catalogue {
    BT_ARRAY(bt_authored) listings;
    bt_id_map places;           /* By id. */
    BT_ARRAY(uint32_t) avatars; /* Their places. Only a copy has these. */
} bt_catalogue;

void bt_catalogue_free(const baton_allocator *allocator, bt_catalogue *catalogue);
/* Adds a copy of the listing with these names, or replaces the one that has its id.
 * Errors: MEMORY. */
baton_result bt_catalogue_put(const baton_allocator *allocator, bt_catalogue *catalogue,
                              bt_authored listing, const char *level, const char *key);
baton_result bt_catalogue_copy(const baton_allocator *allocator, bt_catalogue *catalogue,
                               const bt_catalogue *source);
/* By level, and then by key. */
void bt_catalogue_sort(const baton_allocator *allocator, bt_catalogue *catalogue);
/* NULL for none. */
const bt_authored *bt_catalogue_find(const bt_catalogue *catalogue, baton_entity id);

#endif
