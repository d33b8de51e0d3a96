/* What every user of a provider shares: checks on it and on names, and the wording of failures. */
#ifndef BT_STORE_SHELF_H
#define BT_STORE_SHELF_H

#include <baton/store.h>

typedef char bt_stored_name[BATON_MAX_STORED_NAME_BYTES + 1];

/* Copies the caller's provider, which must have every function. Errors: ARGUMENT. */
baton_result bt_shelf_accept(baton_store_provider *ours, const baton_store_provider *theirs);
/* As baton_check_world_name, but up to BATON_MAX_STORED_NAME_BYTES. */
baton_result bt_shelf_check_name(const char *name);
/* Returns `result`. If that is a failure to read the world, it first puts the world's name and
 * which of the answers this is before the error text, and what to do after it. */
baton_result bt_shelf_explain(baton_result result, const char *name);

#endif
