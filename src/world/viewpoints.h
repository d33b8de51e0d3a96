/* The viewpoints that the game has chosen for a player, which are a field of its record. */
#ifndef BT_WORLD_VIEWPOINTS_H
#define BT_WORLD_VIEWPOINTS_H

#include "world/rows.h"

#include <baton/interest.h>

/* False past the last. `record` may be NULL, here and below. */
bool bt_chosen_viewpoint(const baton_world *world, const bt_row *record, size_t index,
                         baton_viewpoint *viewpoint);
bool bt_viewpoints_chosen_since(const baton_world *world, const bt_row *record, uint64_t revision);

/* While it is, the game's writes are refused: senders are reading, and calling the game's hook. */
void bt_world_set_read_only(baton_world *world, bool read_only);

#endif
