/* Elements in a ring, and a map's bounded memory of its removed keys. */
#include "world/container.h"

#include "base/numbers.h"
#include "world/cell.h"
#include "world/cell_coding.h"

#include <string.h>

/* A map remembers this many removals, or as many as it has entries. Past that, the keys alone
 * would cost about as much to send as the whole map. */
enum {
    FEWEST_REMEMBERED = 64
};

bt_container *bt_container_make_room(bt_pool *pool, bt_row *row, const bt_field *field) {
    bt_container *container = bt_container_of(row, field);
    if (!container) {
        container = bt_pool_take(pool, sizeof *container);
        if (!container) return NULL;
        *container = (bt_container){.elements.stride = field->element_words,
                                    .removed.stride = BT_KEY_OFFSET + field->key.words + 1,
                                    .forgotten = bt_field_revision(row, field)};
        row->words[field->offset].container = container;
    }
    bool room = bt_ring_reserve(pool, &container->elements, container->elements.count + 1);
    return room ? container : NULL;
}

void bt_field_release(bt_pool *pool, const bt_field *field, const bt_word *cell) {
    if (!bt_kind_is_container(field->shape.kind)) {
        bt_cell_release(pool, &field->shape, cell);
        return;
    }
    bt_container *container = cell->container;
    if (!container) return;
    for (size_t i = 0; i < container->elements.count; i++) {
        bt_element_release(pool, field, bt_container_at(container, i));
    }
    for (size_t i = 0; i < container->removed.count; i++) {
        bt_cell_release(pool, &field->key, bt_ring_at(&container->removed, i) + BT_KEY_OFFSET);
    }
    bt_ring_free(pool, &container->elements);
    bt_ring_free(pool, &container->removed);
    bt_pool_give(pool, container, sizeof *container);
}

static bool find_key(const bt_ring *ring, const bt_shape *shape, const bt_word *key,
                     size_t *index) {
    size_t low = 0;
    size_t high = ring->count;
    while (low < high) {
        *index = low + (high - low) / 2;
        int order = bt_cell_order(shape, bt_ring_at(ring, *index) + BT_KEY_OFFSET, key);
        if (order == 0) return true;
        if (order < 0) {
            low = *index + 1;
        } else {
            high = *index;
        }
    }
    *index = low;
    return false;
}

bool bt_container_find(const bt_container *map, const bt_field *field, const bt_word *key,
                       size_t *index) {
    *index = 0;
    return map && find_key(&map->elements, &field->key, key, index);
}

void bt_container_insert(bt_container *container, const bt_field *field, size_t index,
                         const bt_word *element) {
    bt_ring_insert(&container->elements, index, element);
    container->bytes += bt_element_bytes(field, element);
}

void bt_container_replace(bt_container *container, const bt_field *field, size_t index,
                          const bt_word *element) {
    bt_word *place = bt_container_at(container, index);
    container->bytes -= bt_element_bytes(field, place);
    memcpy(place, element, field->element_words * sizeof *element);
    container->bytes += bt_element_bytes(field, place);
}

void bt_container_remove(bt_container *container, const bt_field *field, size_t index) {
    container->bytes -= bt_element_bytes(field, bt_container_at(container, index));
    bt_ring_remove(&container->elements, index);
}

static void forget_all_but(bt_pool *pool, bt_container *map, const bt_field *field, size_t newest) {
    for (size_t i = 0; i < map->removed.count;) {
        const bt_word *removal = bt_ring_at(&map->removed, i);
        if (removal[map->removed.stride - 1].bits + newest > map->removals) {
            i++;
            continue;
        }
        map->forgotten = BT_MAX(map->forgotten, removal[0].bits);
        map->removed_bytes -= bt_cell_bytes(&field->key, removal + BT_KEY_OFFSET);
        bt_cell_release(pool, &field->key, removal + BT_KEY_OFFSET);
        bt_ring_remove(&map->removed, i);
    }
}

bool bt_container_note_removal(bt_pool *pool, bt_container *map, const bt_field *field,
                               const bt_word *key, uint64_t revision) {
    /* Letting them reach double keeps the cost of forgetting constant for each removal. */
    size_t remembered = BT_MAX(FEWEST_REMEMBERED, map->elements.count);
    if (map->removed.count >= 2 * remembered) forget_all_but(pool, map, field, remembered);
    /* Keys may be long, so their bytes have a bound too. */
    size_t most_bytes = 2 * (size_t)BT_MAX(field->shape.max_bytes, BATON_DEFAULT_CEILING_BYTES);
    if (map->removed_bytes > most_bytes) forget_all_but(pool, map, field, 0);

    size_t index;
    if (!find_key(&map->removed, &field->key, key, &index)) {
        bt_word fresh[BT_KEY_OFFSET + BT_MAX_KEY_WORDS + 1] = {0};
        memcpy(fresh + BT_KEY_OFFSET, key, field->key.words * sizeof *key);
        if (!bt_ring_reserve(pool, &map->removed, map->removed.count + 1) ||
            !bt_cell_own(pool, &field->key, fresh + BT_KEY_OFFSET)) {
            return false;
        }
        bt_ring_insert(&map->removed, index, fresh);
        map->removed_bytes += bt_cell_bytes(&field->key, key);
    }
    bt_word *removal = bt_ring_at(&map->removed, index);
    removal[0].bits = revision;
    removal[map->removed.stride - 1].bits = ++map->removals;
    return true;
}
