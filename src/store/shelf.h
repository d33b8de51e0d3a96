/* What every user of a provider shares: checks on it and on names, and the wording of failures. */
#ifndef BT_STORE_SHELF_H
#define BT_STORE_SHELF_H

#include "store/head.h"

typedef char bt_stored_name[BATON_MAX_STORED_NAME_BYTES + 1];

/* Copies the caller's provider, which must have every function. Errors: ARGUMENT. */
baton_result bt_shelf_accept(baton_store_provider *ours, const baton_store_provider *theirs);
/* As baton_check_world_name, but up to BATON_MAX_STORED_NAME_BYTES. */
baton_result bt_shelf_check_name(const char *name);
/* Returns `result`. If that is a failure to read the world, it first puts the world's name and
 * which of the answers this is before the error text, and what to do after it. */
baton_result bt_shelf_explain(baton_result result, const char *name);

typedef struct bt_inspection {
    bt_head *head;              /* Is filled in. */
    bool whole;                 /* Every record is checked, as of one moment, */
    baton_record_visitor visit; /* and then, the head too, given to this, if it is not NULL. */
    void *context;
} bt_inspection;

/* Errors: ARGUMENT, the provider's and the visitor's. */
baton_result bt_shelf_inspect(const baton_store_provider *theirs, const char *name,
                              const bt_inspection *inspection);
/* It uses only the provider's `read`, and leaves a failure unexplained. */
baton_result bt_shelf_inspect_open(const baton_store_provider *provider, void *world,
                                   const bt_inspection *inspection);

#endif
