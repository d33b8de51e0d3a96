/* The fields that a world adds to its records for its own state. They come after the game's, by id
 * and by rank, and the public calls do not know them. */
#ifndef BT_WORLD_OWN_FIELDS_H
#define BT_WORLD_OWN_FIELDS_H

#include "world/rows.h"

/* Errors: MEMORY. */
baton_result bt_declare_own_fields(baton_schema *schema);

/* Takes away a player's pins on entities that are gone. Errors: MEMORY. */
baton_result bt_sweep_pins(baton_world *world, bt_row *record);

#endif
