/* An assembly as the world holds it: a tree of rows, under its highest root, the top. The top's
 * own island and every other root are attached to it, and the other islands to their roots.
 *
 * A root that is not the top has the seal BT_HINGED. The top's seal is a hash of the whole tree, or
 * 0 for a part by itself, so any machine can tell whether it has exactly what the host joined. */
#ifndef BT_ASSEMBLY_FAMILY_H
#define BT_ASSEMBLY_FAMILY_H

#include "assembly/parts.h"
#include "base/reader.h"

enum {
    BT_HINGED = 1,
    BT_HIGHEST_SEAL = 0xFFFFFF
};

static inline baton_entity bt_parent_id(const bt_row *row) {
    return row->words[row->type->parent->offset].bits;
}

/* NULL if it is attached to no part. */
bt_row *bt_parent_part(const baton_world *world, const bt_row *row);
bool bt_is_root(const baton_world *world, const bt_row *row);
bt_row *bt_root_row(const baton_world *world, bt_row *row);
bt_row *bt_top_row(const baton_world *world, bt_row *row);

/* Each root comes before what is attached to it. What is not a part is passed over, and so is
 * whatever a game has attached to a part that is not a root:
 *
 *     for (bt_row *row = top; row; row = bt_next_part(world, top, row))
 */
bt_row *bt_next_part(const baton_world *world, const bt_row *top, const bt_row *row);
/* The same for one island. */
bt_row *bt_next_of_island(const baton_world *world, const bt_row *root, const bt_row *row);
/* Relative to its root. */
baton_pose bt_offset_of(const baton_world *world, const bt_row *row);

/* An entry of BT_PART_JOINTS or BT_PART_LABELS. */
typedef struct bt_part_entry {
    baton_entity other;
    bt_span bytes;
} bt_part_entry;

/* False past the last. */
bool bt_part_entry_at(const baton_world *world, const bt_row *row, bt_part_field map, size_t index,
                      bt_part_entry *entry);
/* Its `data` is NULL if there is no such entry. */
bt_span bt_part_entry_for(const baton_world *world, const bt_row *row, bt_part_field map,
                          baton_entity other);

/* A seal is made from the sum of its parts' shares. The top's has no `parent`. */
uint64_t bt_hash_joints(const baton_world *world, const bt_row *row);
uint64_t bt_share_of_seal(baton_entity part, baton_entity parent, bool hinged, uint64_t joints);
uint64_t bt_seal_from(uint64_t shares);
bool bt_is_whole(const baton_world *world, const bt_row *top);

#endif
