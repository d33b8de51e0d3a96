/* The links lie beside the rows, so a type with neither field pays nothing for them. */
#include "world/chains.h"

#include "base/error.h"
#include "world/cell.h"
#include "world/row_store.h"

#include <xxhash.h>

uint64_t bt_group_hash(const bt_word *cell) {
    bt_span name = bt_cell_text(cell);
    return name.length ? XXH64(name.data, name.length, 0) | 1 : 0;
}

static const bt_field *field_for(const bt_type *type, bt_chain_kind kind) {
    return kind == BT_CHAIN_PARENT ? type->parent : type->group;
}

bool bt_chains_reserve(bt_row_store *store, const bt_type *type, size_t count) {
    const baton_allocator *allocator = store->pool->allocator;
    size_t slots = store->slots.count + count;
    for (bt_chain_kind kind = 0; kind < BT_CHAIN_KINDS; kind++) {
        bt_chains *chains = &store->chains[kind];
        if (!field_for(type, kind)) continue;
        if (!BT_RESERVE(allocator, chains->links, slots) ||
            !bt_id_map_reserve(allocator, &chains->first_slots, chains->rows + count)) {
            return false;
        }
        while (chains->links.count < slots) {
            chains->links.items[chains->links.count++] = (bt_chain_link){0};
        }
        chains->rows += count;
    }
    return true;
}

void bt_chains_free(bt_row_store *store) {
    for (bt_chain_kind kind = 0; kind < BT_CHAIN_KINDS; kind++) {
        bt_free(store->pool->allocator, store->chains[kind].links.items);
        bt_id_map_free(store->pool->allocator, &store->chains[kind].first_slots);
    }
}

static void set_first(bt_row_store *store, bt_chains *chains, uint64_t key, const bt_row *row) {
    if (row) {
        bool had_room = bt_id_map_put(store->pool->allocator, &chains->first_slots, key, row->slot);
        BT_ASSERT(had_room);
    } else {
        bt_id_map_remove(&chains->first_slots, key);
    }
}

static void move(bt_row_store *store, bt_chain_kind kind, bt_row *row, uint64_t key) {
    bt_chains *chains = &store->chains[kind];
    bt_chain_link *links = chains->links.items;
    bt_chain_link old = links[row->slot];
    if (old.key == key) return;
    if (old.next) links[old.next->slot].previous = old.previous;
    if (old.previous) {
        links[old.previous->slot].next = old.next;
    } else if (old.key) {
        set_first(store, chains, old.key, old.next);
    }

    bt_row *next = key ? bt_chain_first(store, kind, key) : NULL;
    links[row->slot] = (bt_chain_link){.key = key, .next = next};
    if (next) links[next->slot].previous = row;
    if (key) set_first(store, chains, key, row);
}

void bt_chains_file(bt_row_store *store, bt_row *row, bool exists) {
    const bt_field *parent = row->type->parent;
    const bt_field *group = row->type->group;
    if (parent) move(store, BT_CHAIN_PARENT, row, exists ? row->words[parent->offset].bits : 0);
    if (group) {
        move(store, BT_CHAIN_GROUP, row, exists ? bt_group_hash(row->words + group->offset) : 0);
    }
}

bt_row *bt_chain_first(const bt_row_store *store, bt_chain_kind kind, uint64_t key) {
    const uint32_t *slot = bt_id_map_find(&store->chains[kind].first_slots, key);
    return slot ? store->slots.items[*slot] : NULL;
}

bt_row *bt_chain_next(const bt_row_store *store, bt_chain_kind kind, const bt_row *row) {
    return store->chains[kind].links.items[row->slot].next;
}
