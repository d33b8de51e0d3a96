/* The default elements of a list or map.
 *
 * Storage and the wire know only empty as a container's default. A preset is an ordinary write that
 * the writer makes wherever a field would start empty: at a spawn, and when its lifetime ends. */
#ifndef BT_WORLD_PRESET_H
#define BT_WORLD_PRESET_H

#include "world/rows.h"

/* Returns the fields in `mask` to their declared defaults, or for an authored entity to its
 * pattern. Errors: MEMORY. */
baton_result bt_row_restart(baton_world *world, bt_row *row, uint64_t mask);
/* As bt_world_insert, and with the type's default elements. */
baton_result bt_world_insert_preset(baton_world *world, const bt_type *type, baton_entity id,
                                    baton_player owner);

#endif
