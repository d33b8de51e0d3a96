/* Keeping, copying and ordering listings. */
#include "world/catalogue.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

void bt_catalogue_free(const baton_allocator *allocator, bt_catalogue *catalogue) {
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        bt_free(allocator, catalogue->listings.items[i].level);
    }
    bt_free(allocator, catalogue->listings.items);
    bt_free(allocator, catalogue->avatars.items);
    bt_id_map_free(allocator, &catalogue->places);
    *catalogue = (bt_catalogue){0};
}

baton_result bt_catalogue_put(const baton_allocator *allocator, bt_catalogue *catalogue,
                              bt_authored listing, const char *level, const char *key) {
    size_t count = catalogue->listings.count;
    if (!BT_RESERVE(allocator, catalogue->listings, count + 1) ||
        !bt_id_map_reserve(allocator, &catalogue->places, count + 1)) {
        return BATON_ERROR_MEMORY;
    }
    size_t level_bytes = strlen(level) + 1;
    size_t key_bytes = strlen(key) + 1;
    listing.level = bt_allocate(allocator, 1, level_bytes + key_bytes);
    if (!listing.level) return BATON_ERROR_MEMORY;
    memcpy(listing.level, level, level_bytes);
    listing.key = memcpy(listing.level + level_bytes, key, key_bytes);

    const uint32_t *place = bt_id_map_find(&catalogue->places, listing.id);
    if (place) {
        bt_free(allocator, catalogue->listings.items[*place].level);
        catalogue->listings.items[*place] = listing;
    } else {
        bt_id_map_put(allocator, &catalogue->places, listing.id, (uint32_t)count);
        catalogue->listings.items[catalogue->listings.count++] = listing;
    }
    return BATON_OK;
}

baton_result bt_catalogue_copy(const baton_allocator *allocator, bt_catalogue *catalogue,
                               const bt_catalogue *source) {
    for (size_t i = 0; i < source->listings.count; i++) {
        const bt_authored *listing = &source->listings.items[i];
        BT_TRY(bt_catalogue_put(allocator, catalogue, *listing, listing->level, listing->key));
        if (listing->avatar && !BT_PUSH(allocator, catalogue->avatars, (uint32_t)i)) {
            return BATON_ERROR_MEMORY;
        }
    }
    return BATON_OK;
}

static int by_names(const void *a, const void *b) {
    const bt_authored *first = a;
    const bt_authored *second = b;
    int order = strcmp(first->level, second->level);
    return order ? order : strcmp(first->key, second->key);
}

void bt_catalogue_sort(const baton_allocator *allocator, bt_catalogue *catalogue) {
    if (catalogue->listings.count == 0) return;
    qsort(catalogue->listings.items, catalogue->listings.count, sizeof(bt_authored), by_names);
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        bt_id_map_put(allocator, &catalogue->places, catalogue->listings.items[i].id, (uint32_t)i);
    }
}

const bt_authored *bt_catalogue_find(const bt_catalogue *catalogue, baton_entity id) {
    const uint32_t *place = bt_id_map_find(&catalogue->places, id);
    return place ? &catalogue->listings.items[*place] : NULL;
}
