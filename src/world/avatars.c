/* Dealing a level's avatars to players. */
#include "world/levels.h"
#include "world/receiving.h"
#include "world/state.h"

bool bt_is_avatar(const baton_world *world, baton_entity id) {
    const bt_authored *listing = bt_catalogue_find(&world->levels.catalogue, id);
    return listing && listing->avatar;
}

static const bt_authored *avatar_at(const baton_world *world, size_t index) {
    const bt_catalogue *catalogue = &world->levels.catalogue;
    return &catalogue->listings.items[catalogue->avatars.items[index]];
}

size_t bt_world_free_avatars(const baton_world *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->levels.catalogue.avatars.count; i++) {
        const bt_row *row = bt_world_row(world, avatar_at(world, i)->id);
        count += row && !row->owner;
    }
    return count;
}

baton_result bt_world_deal_avatar(baton_world *world, baton_player player) {
    bt_row *first = NULL;
    uint32_t lowest = 0;
    for (size_t i = 0; i < world->levels.catalogue.avatars.count; i++) {
        const bt_authored *listing = avatar_at(world, i);
        bt_row *row = bt_world_row(world, listing->id);
        if (row && row->owner == player) return BATON_OK;
        if (!row || row->owner || (first && listing->avatar >= lowest)) continue;
        first = row;
        lowest = listing->avatar;
    }
    return first ? bt_row_set_owner(world, first, player) : BATON_OK;
}
