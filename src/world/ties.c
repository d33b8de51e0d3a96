/* Walking, checking and despawning trees of rows. */
#include "world/ties.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/pose.h"
#include "world/receiving.h"
#include "world/state.h"

#include <inttypes.h>

bt_row *bt_first_child(const baton_world *world, const bt_row *row) {
    return bt_chain_first(&world->store, BT_CHAIN_PARENT, row->id);
}

bt_row *bt_next_sibling(const baton_world *world, const bt_row *row) {
    return bt_chain_next(&world->store, BT_CHAIN_PARENT, row);
}

void bt_prefetch_children(const baton_world *world, baton_entity parent) {
    bt_id_map_prefetch(&world->store.chains[BT_CHAIN_PARENT].first_slots, parent);
}

const bt_row *bt_row_root(const baton_world *world, const bt_row *row) {
    for (int depth = 0; depth < BATON_MAX_ANCESTORS; depth++) {
        const bt_row *parent = bt_row_parent(world, row);
        if (!parent) break;
        row = parent;
    }
    return row;
}

/* A row has one parent, so a cycle below `top` must pass through it. */
bt_row *bt_next_descendant(const baton_world *world, const bt_row *top, const bt_row *row) {
    for (bt_row *next = bt_first_child(world, row);; row = bt_row_parent(world, row)) {
        if (next == top) next = bt_next_sibling(world, top);
        if (next || row == top) return next;
        next = bt_next_sibling(world, row);
    }
}

/* The steps from the row up to `top`, or to its root if that is NULL; at most one too many. */
static int steps_up(const baton_world *world, const bt_row *row, const bt_row *top) {
    int steps = 0;
    while (row != top && steps <= BATON_MAX_ANCESTORS && (row = bt_row_parent(world, row))) steps++;
    return steps;
}

int bt_row_depth(const baton_world *world, const bt_row *row) {
    return steps_up(world, row, NULL);
}

baton_result bt_check_parent(const baton_world *world, const bt_row *row, baton_entity parent) {
    if (!parent || parent == row->words[row->type->parent->offset].bits) return BATON_OK;
    const bt_row *above = bt_world_row(world, parent);
    if (!above) {
        return BT_FAIL(BATON_ERROR_STALE,
                       "cannot take entity %" PRIu64 ", which is gone. Ask baton_exists first.",
                       parent);
    }
    if (!bt_type_is_ordinary(above->type)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "cannot take a %s record as a parent. Use an entity, or an owner.",
                       above->type->name);
    }
    if (bt_type_rolls_back(above->type) != bt_type_rolls_back(row->type)) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "cannot take a \"%s\" as a parent, since only one of the two is of a rollback "
            "type. Use a plain entity field.",
            above->type->name);
    }
    int height = 0;
    const bt_row *top = row;
    for (const bt_row *below = top; below; below = bt_next_descendant(world, top, below)) {
        if (below == above) {
            return BT_FAIL(BATON_ERROR_ARGUMENT,
                           "of entity %" PRIu64 " cannot take entity %" PRIu64
                           ", which would make a cycle. Part the two first.",
                           row->id, parent);
        }
        int steps = steps_up(world, below, top);
        height = BT_MAX(height, steps);
    }
    int ancestors = bt_row_depth(world, above) + 1 + height;
    if (ancestors <= BATON_MAX_ANCESTORS) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT,
                   "would give an entity %d ancestors; the limit is %d. Flatten the tree.",
                   ancestors, BATON_MAX_ANCESTORS);
}

/* Leaves go first, so that whatever is set down still has all its ancestors. */
static baton_result remove_tree(baton_world *world, bt_row *top) {
    for (bt_row *row = top;;) {
        bt_row *child = bt_first_child(world, row);
        if (child == top) child = bt_next_sibling(world, top);
        if (child && !child->type->dependent) {
            BT_TRY(bt_row_reattach(world, child, 0));
        } else if (child) {
            row = child;
        } else if (row == top) {
            return bt_world_remove(world, top);
        } else {
            bt_row *parent = bt_row_parent(world, row);
            BT_TRY(bt_world_remove(world, row));
            row = parent;
        }
    }
}

baton_result bt_world_despawn(baton_world *world, bt_row *row) {
    if (!bt_first_child(world, row)) return bt_world_remove(world, row);
    bt_journal_mark mark = bt_journal_open(world);
    return bt_journal_finish(world, mark, remove_tree(world, row));
}
