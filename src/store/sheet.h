/* A sheet: variables by name, as they are stored. Each says how it is merged and how long it lives,
 * so a build keeps and merges even those that it does not declare. */
#ifndef BT_STORE_SHEET_H
#define BT_STORE_SHEET_H

#include "base/memory.h"
#include "store/stored_value.h"

#include <baton/profile.h>

enum {
    BT_MAX_VARIABLE_NAME_BYTES = BATON_MAX_NAME_BYTES + 16 /* With a prefix, such as "stat:". */
};

typedef char bt_variable_name[BT_MAX_VARIABLE_NAME_BYTES + 1];

typedef struct bt_variable {
    bt_variable_name name;
    baton_merge rule;
    baton_lifetime lifetime;
    bt_span value;
    bt_span origin; /* For a sum, its default, from which a first change is measured; or empty. */
} bt_variable;

/* In the order of their names. It owns their bytes, and all zero is empty. */
typedef BT_ARRAY(bt_variable) bt_sheet;

void bt_sheet_free(const baton_allocator *allocator, bt_sheet *sheet);
/* NULL for none. It lives until the sheet next changes. */
bt_variable *bt_sheet_find(const bt_sheet *sheet, const char *name);
/* Copies it, in place of any of its name. Errors: MEMORY. */
baton_result bt_sheet_put(const baton_allocator *allocator, bt_sheet *sheet,
                          const bt_variable *variable);
void bt_sheet_remove(const baton_allocator *allocator, bt_sheet *sheet, size_t index);

/* These two look only at permanent variables. A copy replaces what `to` had, or fails and leaves
 * it. Errors: MEMORY. */
baton_result bt_sheet_copy_permanent(const baton_allocator *allocator, bt_sheet *to,
                                     const bt_sheet *from);
bool bt_sheet_has_changes(const bt_sheet *sheet, const bt_sheet *base);

void bt_sheet_write(bt_writer *writer, const bt_sheet *sheet);
/* Into an empty sheet. What is malformed fails the reader. Errors: MEMORY. */
baton_result bt_sheet_read(const baton_allocator *allocator, bt_reader *reader, bt_sheet *sheet);

#endif
