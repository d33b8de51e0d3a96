/* A walk keeps an id and no row, since a step may despawn anything. */
#include "play/walk.h"

#include "base/bits.h"
#include "base/numbers.h"
#include "world/hosting.h"
#include "world/ids.h"

enum {
    ROUND_BITS = 28 /* Seven weeks at 60 Hz. */
};

void bt_walk_begin(bt_walk *walk, const bt_scope *scope) {
    *walk = (bt_walk){.active = true, .revision = baton_world_revision(scope->world)};
}

const bt_row *bt_walk_next(bt_walk *walk, const bt_scope *scope) {
    for (; walk->type < scope->types.count; walk->type++, walk->last = 0) {
        const bt_type *type = scope->types.items[walk->type];
        const bt_row *row = walk->last ? bt_world_row(scope->world, walk->last) : NULL;
        if (row) {
            row = row->next;
        } else if (walk->last) {
            row = bt_world_row(scope->world, bt_world_next(scope->world, type->id, walk->last));
        } else {
            row = bt_world_first_row(scope->world, type);
        }
        while (row && row->spawned > walk->revision) row = row->next;
        if (!row) continue;
        walk->last = row->id;
        return row;
    }
    walk->active = false;
    return NULL;
}

/* The round, the count, and in the bits that are left a hash, so that what a wrong guess spawned
 * seldom shares an id with what the right input does. The first id's term sets apart blocks that a
 * takeover has made overlap. */
baton_entity bt_block_id(bt_id_block block, uint64_t round, uint32_t count, const bt_type *type,
                         baton_entity stepped) {
    if (!block.first || count >> block.count_bits) return 0;
    unsigned hash_bits = block.serial_bits + BT_TERM_BITS - ROUND_BITS - block.count_bits;
    uint64_t place =
        bt_low_bits(round + bt_id_term(block.first), ROUND_BITS) << block.count_bits | count;
    return bt_id_of(bt_id_serial(block.first), 0) +
           (place << hash_bits | bt_low_bits(bt_mix(stepped + type->rank), hash_bits));
}
