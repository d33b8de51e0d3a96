/* What a world keeps of its settled spawns and despawns: notices for the game, and despawns for
 * senders. Its session bounds both, by taking the one and forgetting the other. */
#ifndef BT_WORLD_NOTICES_H
#define BT_WORLD_NOTICES_H

#include "base/memory.h"
#include "world/ring.h"
#include "world/rows.h"

typedef struct bt_notices {
    bool keeps_notices, keeps_despawns;
    bool all_readable; /* Until the next notice is ended: the waiting ones' rows too. */
    bt_ring waiting;   /* Each a held row, and whether it was spawned. */
    bt_row *current;   /* That of the notice last taken, until it is ended. */
    BT_ARRAY(bt_despawn) despawns;
    void (*part_gone)(void *context, baton_entity part);
    void *part_gone_context;
} bt_notices;

/* The row of a despawned entity that the game may still read, or NULL. */
bt_row *bt_notices_remains(const baton_world *world, baton_entity entity);
void bt_notices_free(baton_world *world);
/* After this, `count` more can be added. False if memory ran out. */
bool bt_notices_reserve(baton_world *world, size_t count) BT_MUST_USE;
void bt_notices_add(baton_world *world, bt_row *row, bool spawned, uint64_t revision);

#endif
