/* Spawning, despawning, owners, and walking a type's entities. */
#include "base/error.h"
#include "world/access.h"
#include "world/hosting.h"
#include "world/ids.h"
#include "world/preset.h"
#include "world/receiving.h"
#include "world/state.h"
#include "world/ties.h"

#include <inttypes.h>

/* NULL for an own type, too. */
static const bt_type *games_type(const baton_world *world, baton_type type) {
    if (!world || type == 0 || type > world->layout.type_count) return NULL;
    const bt_type *found = world->layout.type_by_id[type];
    return found->own ? NULL : found;
}

void bt_world_guard_owners(baton_world *world, bool (*may_own)(void *context, baton_player player),
                           void *context) {
    world->may_own = may_own;
    world->may_own_context = context;
}

static baton_result check_owner(const baton_world *world, baton_player owner) {
    BT_TRY(bt_access_player(world, owner));
    if (!owner || !world->may_own || world->may_own(world->may_own_context, owner)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE,
                   "player %" PRIu64 " is away or still joining, and cannot be given an entity. "
                   "Wait for BATON_EVENT_PLAYER_JOINED.",
                   owner);
}

baton_result bt_world_spawn(baton_world *world, baton_type type, baton_player owner,
                            baton_entity *entity) {
    const bt_type *spawned = world->layout.type_by_id[type];
    if (entity) *entity = 0;
    BT_TRY(bt_access_as_host(world, "spawn"));
    BT_TRY(check_owner(world, owner));
    if (bt_type_is_ordinary(spawned) && world->store.entity_count >= world->max_entities) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "another \"%s\" would pass the limit of %" PRIu32
                       " entities. Raise max_entities, or despawn some.",
                       spawned->name, world->max_entities);
    }
    if (world->next_serial == BT_MINTED_SERIAL_LIMIT) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "this world has used all 2^38 of its ids. Start another.");
    }
    baton_entity id = bt_id_of(world->next_serial, world->term);
    BT_TRY(bt_world_insert_preset(world, spawned, id, owner));
    if (entity) *entity = id;
    return BATON_OK;
}

baton_entity bt_world_reserve_ids(baton_world *world, unsigned bits) {
    uint64_t first = world->next_serial;
    if (BT_MINTED_SERIAL_LIMIT - first <= UINT64_C(1) << bits) return 0;
    world->next_serial += UINT64_C(1) << bits;
    return bt_id_of(first, world->term);
}

baton_result baton_spawn(baton_world *world, baton_type type, baton_player owner,
                         baton_entity *entity) {
    if (entity) *entity = 0;
    BT_REQUIRE(world);
    const bt_type *spawned = games_type(world, type);
    if (!spawned) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "the schema has no type %" PRIu32 ". Use an id from baton_schema_add_type.",
                       type);
    }
    if (type == BATON_TYPE_SHARED) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a world has one shared record. Use BATON_SHARED.");
    }
    if (type == BATON_TYPE_PLAYER && (world->role != BT_ROLE_ALONE || owner)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a player's record owns itself, and in a session it is made when the player "
                       "joins. Spawn one only in a world that stands alone, with no owner.");
    }
    if (world->rights && world->rights->spawn) {
        baton_entity made = 0;
        baton_result verdict = world->rights->spawn(world->rights_context, spawned, owner, &made);
        if (entity) *entity = made;
        if (verdict != BATON_PENDING) return verdict;
    }
    return bt_world_spawn(world, type, owner, entity);
}

static baton_result find_to_change(const baton_world *world, baton_entity entity, const char *act,
                                   bt_row **row) {
    BT_TRY(bt_access_as_host(world, act));
    BT_TRY(bt_access_row(world, entity, row));
    if (bt_type_is_ordinary((*row)->type)) return BATON_OK;
    if ((*row)->type->own) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "entity %" PRIu64 " is Baton's own, not the game's. Check where the id "
                       "came from.",
                       entity);
    }
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "entity %" PRIu64 " is a %s record, which is never despawned and never changes "
                   "its owner. Write its fields instead.",
                   entity, (*row)->type->name);
}

baton_result baton_despawn(baton_world *world, baton_entity entity) {
    BT_REQUIRE(world);
    bt_row *row;
    if (world->rights && world->rights->despawn) {
        BT_TRY(bt_access_row(world, entity, &row));
        baton_result verdict = world->rights->despawn(world->rights_context, row);
        if (verdict != BATON_PENDING) return verdict;
    }
    BT_TRY(find_to_change(world, entity, "despawn", &row));
    return bt_world_despawn(world, row);
}

baton_result baton_set_owner(baton_world *world, baton_entity entity, baton_player owner) {
    BT_REQUIRE(world);
    bt_row *row;
    if (world->rights && world->rights->give) {
        BT_TRY(bt_access_row(world, entity, &row));
        return world->rights->give(world->rights_context, row, owner);
    }
    BT_TRY(find_to_change(world, entity, "change an owner", &row));
    if (owner != row->owner) BT_TRY(check_owner(world, owner));
    return bt_row_set_owner(world, row, owner);
}

bool baton_exists(const baton_world *world, baton_entity entity) {
    return world && bt_world_row(world, entity);
}

baton_type baton_type_of(const baton_world *world, baton_entity entity) {
    const bt_row *row = world ? bt_readable_row(world, entity) : NULL;
    return row ? row->type->id : 0;
}

baton_player baton_owner_of(const baton_world *world, baton_entity entity) {
    const bt_row *row = world ? bt_readable_row(world, entity) : NULL;
    return row ? row->owner : 0;
}

size_t baton_count(const baton_world *world, baton_type type) {
    const bt_type *counted = games_type(world, type);
    return counted ? bt_world_row_count(world, counted) : 0;
}

baton_entity bt_world_next(baton_world *world, baton_type type, baton_entity after) {
    const bt_row *row = bt_store_after(&world->store, world->layout.type_by_id[type], after);
    return row ? row->id : 0;
}

baton_entity baton_next(baton_world *world, baton_type type, baton_entity after) {
    return games_type(world, type) ? bt_world_next(world, type, after) : 0;
}

size_t baton_list_entities(const baton_world *world, baton_type type, baton_entity *entities,
                           size_t capacity) {
    const bt_type *listed = games_type(world, type);
    size_t count = 0;
    if (!listed || !entities) return 0;
    for (const bt_row *row = bt_world_first_row(world, listed); row && count < capacity;
         row = row->next) {
        entities[count++] = row->id;
    }
    return count;
}
