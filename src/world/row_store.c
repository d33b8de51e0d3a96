/* Rows come from pages that never move. A type's rows are chained by id, and since ids reach a
 * viewer in any order, a treap finds each one's place in the chain. */
#include "world/row_store.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/container.h"

#include <string.h>

enum {
    MOST_ROWS_IN_PAGE = 256
};

/* Mixed, so that rising ids give a balanced tree. */
static uint64_t priority_of(const bt_row *row) {
    return bt_mix(row->id);
}

static bt_row **toward(bt_row *node, baton_entity id) {
    return id < node->id ? &node->left : &node->right;
}

/* Puts the row at its priority's depth, and splits the subtree that was there between its sides.
 * Returns the row with the next lower id, or NULL. */
static bt_row *tree_insert(bt_row **link, bt_row *row) {
    uint64_t priority = priority_of(row);
    bt_row *before = NULL;
    for (; *link && priority_of(*link) > priority; link = toward(*link, row->id)) {
        if ((*link)->id < row->id) before = *link;
    }
    bt_row **lower = &row->left;
    bt_row **higher = &row->right;
    for (bt_row *node = *link; node;) {
        bt_row ***side = node->id < row->id ? &lower : &higher;
        if (side == &lower) before = node;
        **side = node;
        *side = toward(node, row->id);
        node = **side;
    }
    *lower = *higher = NULL;
    *link = row;
    return before;
}

/* A host's ids only rise, so most rows need go down only the last few steps of the right edge. */
static bt_row *table_insert(bt_table *table, bt_row *row) {
    bool highest = row->id > table->highest;
    bt_row *ledge = table->ledge;
    if (!highest || (ledge && priority_of(ledge) <= priority_of(row))) ledge = NULL;
    bt_row *before = tree_insert(ledge ? &ledge->right : &table->root, row);
    table->ledge = highest && priority_of(row) > UINT64_MAX / 16 * 15 ? row : ledge;
    if (highest) table->highest = row->id;
    return before ? before : ledge;
}

/* Merges the row's two sides into its place. */
static void tree_remove(bt_row **link, const bt_row *row) {
    while (*link != row) link = toward(*link, row->id);
    bt_row *lower = row->left;
    bt_row *higher = row->right;
    while (lower && higher) {
        bt_row **top = priority_of(lower) > priority_of(higher) ? &lower : &higher;
        *link = *top;
        link = toward(*top, row->id);
        *top = *link;
    }
    *link = lower ? lower : higher;
}

/* The link in the chain that leads to the first row above `id`. */
static bt_row **link_above(bt_table *table, baton_entity id) {
    bt_row **link = &table->first;
    for (bt_row *node = table->root; node; node = *toward(node, id)) {
        if (node->id <= id) link = &node->next;
    }
    return link;
}

static void leave_order(bt_row_store *store, const bt_row *row) {
    if (row->older) row->older->newer = row->newer;
    *(row->newer ? &row->newer->older : &store->newest) = row->older;
}

static void join_order(bt_row_store *store, bt_row *row, bt_row *newer) {
    bt_row **link = newer ? &newer->older : &store->newest;
    row->newer = newer;
    row->older = *link;
    if (row->older) row->older->newer = row;
    *link = row;
}

bool bt_store_add_page(bt_row_store *store, const bt_type *type, void *page, size_t count) {
    const baton_allocator *allocator = store->pool->allocator;
    bt_table *table = &store->tables[type->rank];
    if (!BT_RESERVE(allocator, store->pages, store->pages.count + 1) ||
        !BT_RESERVE(allocator, store->slots, store->slots.count + count) ||
        !bt_chains_reserve(store, type, count)) {
        bt_free(allocator, page);
        return false;
    }
    store->pages.items[store->pages.count++] = page;
    table->allocated += count;
    bt_row *earlier = table->spare;
    bt_row **link = &table->spare;
    for (size_t i = 0; i < count; i++) {
        bt_row *row = (void *)((uint8_t *)page + i * bt_row_bytes(type));
        *row = (bt_row){.type = type, .slot = (uint32_t)store->slots.count};
        store->slots.items[store->slots.count++] = row;
        *link = row;
        link = &row->next;
    }
    *link = earlier;
    return true;
}

static bool add_page(bt_row_store *store, const bt_type *type) {
    size_t count = BT_MIN(store->tables[type->rank].allocated + 1, MOST_ROWS_IN_PAGE);
    void *page = bt_resize(store->pool->allocator, NULL, count, bt_row_bytes(type));
    return page && bt_store_add_page(store, type, page, count);
}

void bt_store_free(bt_row_store *store) {
    const baton_allocator *allocator = store->pool->allocator;
    for (bt_row *row = store->newest; row; row = row->older) bt_store_drop(store, row);
    for (size_t i = 0; i < store->pages.count; i++) bt_free(allocator, store->pages.items[i]);
    bt_free(allocator, store->pages.items);
    bt_free(allocator, store->slots.items);
    bt_free(allocator, store->tables);
    bt_chains_free(store);
    bt_id_map_free(allocator, &store->slot_of_id);
}

bt_row *bt_store_take(bt_row_store *store, const bt_type *type) {
    bt_table *table = &store->tables[type->rank];
    if (!bt_id_map_reserve(store->pool->allocator, &store->slot_of_id,
                           store->slot_of_id.count + 1) ||
        (!table->spare && !add_page(store, type))) {
        return NULL;
    }
    bt_row *row = table->spare;
    BT_ASSERT(row);
    table->spare = row->next;
    row->holds = 1;
    memcpy(row->words, type->defaults, type->row_words * sizeof(bt_word));
    return row;
}

void bt_store_drop(bt_row_store *store, bt_row *row) {
    if (--row->holds > 0) return;
    for (uint32_t rank = 0; rank < row->type->field_count; rank++) {
        const bt_field *field = &row->type->fields[rank];
        bt_field_release(store->pool, field, row->words + field->offset);
    }
    bt_table *table = &store->tables[row->type->rank];
    row->next = table->spare;
    table->spare = row;
}

void bt_store_link(bt_row_store *store, bt_row *row, bt_row *newer) {
    bool had_room = bt_id_map_put(store->pool->allocator, &store->slot_of_id, row->id, row->slot);
    BT_ASSERT(had_room);
    bt_table *table = &store->tables[row->type->rank];
    bt_row *before = table_insert(table, row);
    bt_row **link = before ? &before->next : &table->first;
    row->next = *link;
    *link = row;
    table->count++;
    store->entity_count += bt_type_is_ordinary(row->type);
    join_order(store, row, newer);
    bt_chains_file(store, row, true);
}

void bt_store_unlink(bt_row_store *store, bt_row *row) {
    bt_id_map_remove(&store->slot_of_id, row->id);
    bt_table *table = &store->tables[row->type->rank];
    if (table->ledge == row) table->ledge = NULL;
    tree_remove(&table->root, row);
    *link_above(table, row->id) = row->next;
    table->count--;
    store->entity_count -= bt_type_is_ordinary(row->type);
    leave_order(store, row);
    bt_chains_file(store, row, false);
}

void bt_store_reorder(bt_row_store *store, bt_row *row, bt_row *newer) {
    if (row->newer == newer) return;
    leave_order(store, row);
    join_order(store, row, newer);
}

bt_row *bt_store_find(const bt_row_store *store, baton_entity id) {
    const uint32_t *slot = bt_id_map_find(&store->slot_of_id, id);
    return slot ? store->slots.items[*slot] : NULL;
}

bt_row *bt_store_after(const bt_row_store *store, const bt_type *type, baton_entity after) {
    const bt_row *row = bt_store_find(store, after);
    if (row && row->type == type) return row->next;
    return *link_above(&store->tables[type->rank], after);
}
