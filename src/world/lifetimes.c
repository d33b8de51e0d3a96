/* What goes when a lifetime ends, and when a player leaves. */
#include "base/error.h"
#include "world/hosting.h"
#include "world/own_fields.h"
#include "world/preset.h"
#include "world/receiving.h"
#include "world/state.h"
#include "world/ties.h"

static uint64_t fields_ended_by(const bt_type *type, baton_lifetime lifetime) {
    uint64_t ended = 0;
    for (uint32_t rank = 0; rank < type->field_count; rank++) {
        if (type->fields[rank].lifetime <= lifetime) ended |= bt_field_bit(&type->fields[rank]);
    }
    return ended;
}

static baton_result clear_type(baton_world *world, const bt_type *type, baton_lifetime lifetime) {
    if (!type->record && type->lifetime <= lifetime) {
        while (bt_world_row_count(world, type) > 0) {
            BT_TRY(bt_world_despawn(world, bt_world_first_row(world, type)));
        }
        return BATON_OK;
    }
    uint64_t ended = fields_ended_by(type, lifetime);
    for (bt_row *row = bt_world_first_row(world, type); ended && row; row = row->next) {
        BT_TRY(bt_row_restart(world, row, ended));
    }
    return BATON_OK;
}

baton_result bt_world_clear(baton_world *world, baton_lifetime lifetime) {
    const bt_layout *layout = bt_world_layout(world);
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        if (!layout->types[rank].own) BT_TRY(clear_type(world, &layout->types[rank], lifetime));
    }
    /* An authored entity's id will be used again, and must not find its old pins. */
    const bt_type *players = layout->type_by_id[BATON_TYPE_PLAYER];
    for (bt_row *record = bt_world_first_row(world, players); record; record = record->next) {
        BT_TRY(bt_sweep_pins(world, record));
    }
    return bt_end_cohorts(world, lifetime);
}

void bt_world_clear_own_writes(baton_world *world, baton_lifetime lifetime, uint64_t revision) {
    for (uint32_t rank = 0; world->me && rank < world->layout.type_count; rank++) {
        const bt_type *type = &world->layout.types[rank];
        uint64_t ended = fields_ended_by(type, lifetime) & type->owner_written;
        for (bt_row *row = bt_world_first_row(world, type); ended && row; row = row->next) {
            if (row->owner != world->me) continue;
            bt_row_restart(world, row, ended & ~bt_row_changes(row, revision));
        }
    }
}

static baton_result release_type(baton_world *world, const bt_type *type, baton_player player) {
    for (bt_row *row = bt_world_first_row(world, type); row;) {
        if (row->owner != player) {
            row = row->next;
            continue;
        }
        /* A despawn may take the next row with it. */
        baton_entity id = row->id;
        bool freed = type->on_leave == BATON_ON_LEAVE_FREE || bt_is_avatar(world, id);
        BT_TRY(freed ? bt_row_set_owner(world, row, 0) : bt_world_despawn(world, row));
        row = bt_store_after(&world->store, type, id);
    }
    return BATON_OK;
}

baton_result bt_world_release(baton_world *world, baton_player player) {
    const bt_layout *layout = bt_world_layout(world);
    for (uint32_t rank = 0; player && rank < layout->type_count; rank++) {
        const bt_type *type = &layout->types[rank];
        if (type->on_leave != BATON_ON_LEAVE_KEEP) BT_TRY(release_type(world, type, player));
    }
    return BATON_OK;
}
