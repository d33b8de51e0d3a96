/* One round of steps over a scope's types, in the order of names and then of ids. What a step
 * spawns waits for the next round, and gets an id that every machine works out alike. */
#ifndef BT_PLAY_WALK_H
#define BT_PLAY_WALK_H

#include "play/snapshot.h"

typedef struct bt_walk {
    bool active;
    size_t type;
    baton_entity last;
    uint64_t revision; /* The world's, as it began. */
} bt_walk;

void bt_walk_begin(bt_walk *walk, const bt_scope *scope);
/* Whoever owns it. NULL after the last, and the walk is then not active. */
const bt_row *bt_walk_next(bt_walk *walk, const bt_scope *scope);

/* Ids that bt_world_reserve_ids has set aside. */
typedef struct bt_id_block {
    baton_entity first;
    unsigned serial_bits;
    unsigned count_bits; /* Of the spawns in one round. */
} bt_id_block;

/* The id of that round's spawn number `count`, from 0, which the entity `stepped` made; or 0 if the
 * round has had too many. */
baton_entity bt_block_id(bt_id_block block, uint64_t round, uint32_t count, const bt_type *type,
                         baton_entity stepped);

#endif
