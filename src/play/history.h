/* The host's recent past. A second world has each entity as it was at the end of the last tick, and
 * each tick leaves the values that it replaced, chained by entity. So keeping it costs what
 * changed, and reading it costs what changed in the one entity. */
#ifndef BT_PLAY_HISTORY_H
#define BT_PLAY_HISTORY_H

#include "base/memory.h"
#include "base/queue.h"
#include "base/writer.h"
#include "world/rows.h"

typedef struct bt_history_link {
    uint64_t tick; /* 0 for none. */
    size_t offset; /* In that tick's bytes. */
} bt_history_link;

/* By the slot of its row in the second world. */
typedef struct bt_biography {
    bt_history_link last_change;
    uint64_t born_tick, gone_tick;
} bt_biography;

/* All zero is one that is not kept. */
typedef struct bt_history {
    const baton_allocator *allocator;
    baton_world *latest;
    uint64_t first_tick, last_tick; /* Whose ends can be read. */
    uint64_t revision;
    BT_ARRAY(bt_biography) biographies;
    BT_ARRAY(bt_writer) ticks; /* A ring. */
    bt_queue departed;         /* Their ids, oldest first. */
} bt_history;

/* Errors: MEMORY, after which it is to be freed. */
baton_result bt_history_start(bt_history *history, const baton_world_config *config, size_t ticks);
baton_result bt_history_note(bt_history *history, const baton_world *world, uint64_t tick);
/* Leaves it all zero. */
void bt_history_free(bt_history *history);

/* Makes the entity in `into`, a world of the same schema, what it was at the end of `tick`,
 * rounded. `row` is NULL if it did not exist then. Errors: MEMORY. */
baton_result bt_history_read(const bt_history *history, baton_entity entity, uint64_t tick,
                             baton_world *into, bt_row **row);

#endif
