/* Checking an edit, as far as that needs no world. */
#ifndef BT_ASSEMBLY_EDITS_H
#define BT_ASSEMBLY_EDITS_H

#include <baton/assembly.h>

static inline bool bt_edit_joins(const baton_edit *edit) {
    return edit->kind == BATON_EDIT_WELD || edit->kind == BATON_EDIT_HINGE;
}

/* Whether `b` is a part. */
static inline bool bt_edit_names_two(const baton_edit *edit) {
    return bt_edit_joins(edit) || edit->kind == BATON_EDIT_CUT;
}

/* Errors: ARGUMENT, RANGE. */
baton_result bt_check_edit(const baton_edit *edit);
/* Says which edit it was, if there are several, and returns `result`. */
baton_result bt_blame_edit(baton_result result, size_t index, size_t count);

#endif
