/* baton_world_encode, for a caller with a writer. */
#ifndef BT_WORLD_ENCODING_H
#define BT_WORLD_ENCODING_H

#include "base/writer.h"

#include <baton/world.h>

/* The writer must be empty. */
void bt_world_write(const baton_world *world, bt_writer *writer);

#endif
