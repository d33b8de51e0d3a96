/* The table of `baton world list`. */
#ifndef BT_CLI_WORLD_LIST_H
#define BT_CLI_WORLD_LIST_H

#include <baton/store.h>

/* Returns an exit status. A world that cannot be read is a row that says so, and no failure. */
int bt_world_list(const baton_store_provider *worlds);

#endif
