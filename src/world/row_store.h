/* Where rows live, and the ways to reach them: by id, type, latest change, parent and group. */
#ifndef BT_WORLD_ROW_STORE_H
#define BT_WORLD_ROW_STORE_H

#include "base/id_map.h"
#include "base/memory.h"
#include "world/chains.h"
#include "world/pool.h"
#include "world/rows.h"

/* The rows of one type. */
typedef struct bt_table {
    bt_row *root, *first;
    bt_row *spare; /* Chained by `next`. */
    /* A row low on the tree's right edge, from which a new highest id can go down; or NULL. */
    bt_row *ledge;
    baton_entity highest; /* Of all that have been linked. */
    size_t count, allocated;
    uint64_t revision;
} bt_table;

typedef struct bt_row_store {
    bt_pool *pool;
    bt_table *tables; /* By rank. */
    bt_id_map slot_of_id;
    BT_ARRAY(void *) slots; /* Every row, in use or spare. */
    BT_ARRAY(void *) pages;
    bt_row *newest;
    bt_chains chains[BT_CHAIN_KINDS];
    size_t entity_count; /* Without records and own types. */
} bt_row_store;

/* Nothing but the store may still hold a row. */
void bt_store_free(bt_row_store *store);

/* Makes spare rows of a block from the store's allocator, which is then the store's. False,
 * with the block freed, if memory ran out. */
bool bt_store_add_page(bt_row_store *store, const bt_type *type, void *page, size_t count);
static inline size_t bt_row_bytes(const bt_type *type) {
    return sizeof(bt_row) + type->row_words * sizeof(bt_word);
}

/* A row of defaults, held once, which there is room to link; or NULL for no memory. */
bt_row *bt_store_take(bt_row_store *store, const bt_type *type);
/* Lets go of one hold. After the last, the row is reused. */
void bt_store_drop(bt_row_store *store, bt_row *row);

/* Makes the row exist, just older than `newer`, or the newest for NULL. A row that was unlinked
 * can always be linked again, once those linked since are out. */
void bt_store_link(bt_row_store *store, bt_row *row, bt_row *newer);
void bt_store_unlink(bt_row_store *store, bt_row *row);
/* Changes only its place in the order of change. */
void bt_store_reorder(bt_row_store *store, bt_row *row, bt_row *newer);

bt_row *bt_store_find(const bt_row_store *store, baton_entity id);
/* The type's row with the lowest id above `after`, or NULL. */
bt_row *bt_store_after(const bt_row_store *store, const bt_type *type, baton_entity after);

#endif
