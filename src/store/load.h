/* A saved world into a first host's empty one. A load that fails leaves part of a world, and the
 * session is thrown away before anyone has seen it. */
#ifndef BT_STORE_LOAD_H
#define BT_STORE_LOAD_H

#include "store/strangers.h"
#include "store/tracker.h"

typedef struct bt_load {
    baton_session *session;
    bt_tracker *tracker;
    bt_strangers *strangers;
    const bt_head *head;
    const baton_migration *migrations; /* Those that this world has yet to have. */
    size_t migration_count;
    bool threaded;
} bt_load;

/* Leaves the tracker level, but for what the load itself had to tidy.
 * Errors: DATA, TOO_NEW, SCHEMA, LIMIT, MEMORY, and the provider's. */
baton_result bt_load_world(const bt_load *load, const baton_store_provider *provider, void *world);

#endif
