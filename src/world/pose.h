/* Where a row is in the world, given that an attached one holds its place relative to its parent.
 */
#ifndef BT_WORLD_POSE_H
#define BT_WORLD_POSE_H

#include "world/geometry.h"
#include "world/rows.h"

/* Whether its position and rotation are now relative to another's. */
static inline bool bt_row_is_attached(const bt_row *row) {
    return row->type->attached && row->words[row->type->parent->offset].bits;
}

/* From the parts of those two fields, with zero for any that they lack. */
baton_pose bt_pose_of(const bt_type *type, const double position[4], const double rotation[4]);
/* What its own fields say. A missing position is the origin, and a missing rotation none. */
baton_pose bt_row_own_pose(const bt_row *row);
/* False if something that it is attached to is not here. */
bool bt_row_pose(const baton_world *world, const bt_row *row, baton_pose *pose);

/* Writes its own position and rotation, as nearly as their ranges allow. Errors: MEMORY. */
baton_result bt_row_write_pose(baton_world *world, bt_row *row, const baton_pose *pose);

/* Changes the row's parent, and rewrites its position and rotation so that it stays where it is, or
 * as near as their ranges allow. Errors: MEMORY, after which the caller's group must be undone. */
baton_result bt_row_reattach(baton_world *world, bt_row *row, baton_entity parent);

#endif
