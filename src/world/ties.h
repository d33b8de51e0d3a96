/* Parents and children. A host refuses a cycle, but a viewer can hold one while an update waits,
 * so every walk here ends whatever the rows say. */
#ifndef BT_WORLD_TIES_H
#define BT_WORLD_TIES_H

#include "world/rows.h"

/* NULL if it has none, or that is not here. */
static inline bt_row *bt_row_parent(const baton_world *world, const bt_row *row) {
    const bt_field *parent = row->type->parent;
    baton_entity id = parent ? row->words[parent->offset].bits : 0;
    return id ? bt_world_row(world, id) : NULL;
}

/* A row's children, in no particular order; NULL at the end. */
bt_row *bt_first_child(const baton_world *world, const bt_row *row);
bt_row *bt_next_sibling(const baton_world *world, const bt_row *row);
/* For an entity whose first child will soon be asked for. */
void bt_prefetch_children(const baton_world *world, baton_entity parent);

/* The row itself, if it has no parent. */
const bt_row *bt_row_root(const baton_world *world, const bt_row *row);
/* How many ancestors it has. */
int bt_row_depth(const baton_world *world, const bt_row *row);
/* Each parent comes before its children, and NULL last:
 *
 *     for (const bt_row *row = top; row; row = bt_next_descendant(world, top, row))
 */
bt_row *bt_next_descendant(const baton_world *world, const bt_row *top, const bt_row *row);

/* Whether the game may make `parent` the row's. Errors: STALE, ARGUMENT (a record, or a cycle),
 * LIMIT (too deep). The error text lacks its subject. */
baton_result bt_check_parent(const baton_world *world, const bt_row *row, baton_entity parent);
/* Removes the row and what goes with it, and sets down what was only attached. Errors: MEMORY,
 * with nothing changed. */
baton_result bt_world_despawn(baton_world *world, bt_row *row);

#endif
