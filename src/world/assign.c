/* Making one world equal to another, by the fewest changes: how a mirror becomes the world. */
#include "base/error.h"
#include "world/edits.h"
#include "world/hosting.h"
#include "world/receiving.h"
#include "world/state.h"

static baton_result remove_extras(baton_world *world, const baton_world *source) {
    for (uint32_t rank = 0; rank < world->layout.type_count; rank++) {
        if (bt_type_rolls_back(&world->layout.types[rank])) continue;
        for (bt_row *row = world->store.tables[rank].first, *next; row; row = next) {
            next = row->next;
            const bt_row *model = bt_world_row(source, row->id);
            if (!model || model->type->rank != rank) BT_TRY(bt_world_remove(world, row));
        }
    }
    return BATON_OK;
}

/* The owner comes last, and a new row has none till then, so that a second try after an error does
 * not mistake a half-copied row for one that the viewer has long owned. */
static baton_result copy_row(baton_world *world, const bt_type *type, const bt_row *model) {
    bt_row *row = bt_world_row(world, model->id);
    bool mine = row && world->me && row->owner == world->me && model->owner == world->me;
    if (!row) BT_TRY(bt_world_insert(world, type, model->id, 0, &row));
    if (row->owner == world->me && !mine) BT_TRY(bt_row_set_owner(world, row, 0));
    /* The viewer's own writes are newer than any mirror's. */
    uint64_t kept = mine ? type->owner_written & ~bt_row_unknown_fields(row) : 0;
    BT_TRY(bt_edit_copy(world, row, model, ~kept));
    return bt_row_set_owner(world, row, model->owner);
}

baton_result bt_world_assign(baton_world *world, baton_world *source) {
    BT_ASSERT(world->form.length == source->form.length);
    bt_world_raise_serial(world, source->next_serial);
    BT_TRY(remove_extras(world, source));
    for (uint32_t rank = 0; rank < world->layout.type_count; rank++) {
        if (bt_type_rolls_back(&world->layout.types[rank])) continue;
        for (const bt_row *model = source->store.tables[rank].first; model; model = model->next) {
            BT_TRY(copy_row(world, &world->layout.types[rank], model));
        }
    }
    return BATON_OK;
}
