/* A hash of part of a world: ids, types, owners and rounded values. It allocates nothing. */
#ifndef BT_WORLD_CHECKSUM_H
#define BT_WORLD_CHECKSUM_H

#include "world/rows.h"

typedef struct bt_checksum_scope {
    bool every_field; /* Otherwise those in `viewer`'s audience. */
    baton_player viewer;
    bool own_types; /* The scope is then a stream's, which leaves out rollback types. */
    bool (*accepts)(void *context, const bt_row *row); /* NULL accepts every row. */
    void *context;
} bt_checksum_scope;

uint64_t bt_world_checksum(const baton_world *world, const bt_checksum_scope *scope);
/* Goes on from `hash` with one row, and those of its fields in `mask`. */
uint64_t bt_row_checksum(uint64_t hash, const bt_row *row, uint64_t mask);

#endif
