/* Dealing a level's avatars to players. */
#include "world/levels.h"
#include "world/receiving.h"
#include "world/state.h"

bool bt_is_avatar(const baton_world *world, baton_entity id) {
    const bt_authored *listing = bt_catalogue_find(&world->levels.catalogue, id);
    return listing && listing->avatar;
}

/* NULL unless the listing is of an avatar that exists. */
static bt_row *avatar_at(const baton_world *world, size_t place) {
    const bt_authored *listing = &world->levels.catalogue.listings.items[place];
    return listing->avatar ? bt_world_row(world, listing->id) : NULL;
}

size_t bt_world_free_avatars(const baton_world *world) {
    size_t count = 0;
    for (size_t i = 0; i < world->levels.catalogue.listings.count; i++) {
        const bt_row *row = avatar_at(world, i);
        count += row && !row->owner;
    }
    return count;
}

baton_result bt_world_deal_avatar(baton_world *world, baton_player player) {
    const bt_catalogue *catalogue = &world->levels.catalogue;
    bt_row *first = NULL;
    uint32_t lowest = 0;
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        bt_row *row = avatar_at(world, i);
        if (row && row->owner == player) return BATON_OK;
        if (!row || row->owner || (first && catalogue->listings.items[i].avatar >= lowest))
            continue;
        first = row;
        lowest = catalogue->listings.items[i].avatar;
    }
    return first ? bt_row_set_owner(world, first, player) : BATON_OK;
}
