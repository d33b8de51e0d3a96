/* Two indexes over the rows that exist: by parent, and by group. The store keeps them in step with
 * those two fields, through undoing too, and doing so never needs memory. */
#ifndef BT_WORLD_CHAINS_H
#define BT_WORLD_CHAINS_H

#include "base/id_map.h"
#include "base/memory.h"
#include "world/rows.h"

typedef enum bt_chain_kind {
    BT_CHAIN_PARENT, /* Keyed by the parent's id. */
    BT_CHAIN_GROUP,  /* Keyed by bt_group_hash, so two groups may share a chain. */
    BT_CHAIN_KINDS
} bt_chain_kind;

typedef struct bt_chain_link {
    uint64_t key; /* 0 while the row is in no chain. */
    bt_row *previous, *next;
} bt_chain_link;

typedef struct bt_chains {
    bt_id_map first_slots;         /* By key. */
    BT_ARRAY(bt_chain_link) links; /* By slot. */
    size_t rows;                   /* That could be in a chain. */
} bt_chains;

struct bt_row_store;

/* Of the name in a string's cell; 0 only for an empty one. */
uint64_t bt_group_hash(const bt_word *cell);

/* Before `count` more rows of this type are given the next slots. False if memory ran out. */
bool bt_chains_reserve(struct bt_row_store *store, const bt_type *type, size_t count) BT_MUST_USE;
void bt_chains_free(struct bt_row_store *store);
/* Files the row under its parent and group as they now are, or under none. */
void bt_chains_file(struct bt_row_store *store, bt_row *row, bool exists);

/* In no particular order; NULL at the end. */
bt_row *bt_chain_first(const struct bt_row_store *store, bt_chain_kind kind, uint64_t key);
bt_row *bt_chain_next(const struct bt_row_store *store, bt_chain_kind kind, const bt_row *row);

#endif
