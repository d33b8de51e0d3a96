/* Merging two sheets, a variable at a time, against the last copy that they had in common. */
#ifndef BT_STORE_SHEET_MERGE_H
#define BT_STORE_SHEET_MERGE_H

#include "store/sheet.h"

typedef struct bt_sheet_merger {
    const baton_allocator *allocator;
    const bt_sheet *base; /* NULL if it is not known what they had in common. */
    void *context;
    /* Whether this build can hold a sum or a union. Errors: SCHEMA, MEMORY. */
    baton_result (*fits)(void *context, const bt_variable *variable);
    /* Both sides changed a variable, and `other` is not what it becomes. */
    baton_result (*on_conflict)(void *context, const bt_variable *result, const bt_variable *other);
} bt_sheet_merger;

/* `ours` is the later, and becomes the result. Errors: MEMORY, after which it is part merged. */
baton_result bt_sheet_merge(const bt_sheet_merger *merger, bt_sheet *ours, const bt_sheet *theirs);

#endif
