/* Drafting levels, and putting them in a schema: as a catalogue, and as the draft encoded. */
#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "world/access.h"
#include "world/encoding.h"
#include "world/ids.h"
#include "world/preset.h"
#include "world/receiving.h"
#include "world/schema.h"
#include "world/state.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static uint64_t hash_of(const char *name, uint64_t seed) {
    return XXH64(name, strlen(name), seed);
}

baton_entity baton_authored_id(const char *level, const char *key) {
    if (!key) return 0;
    return bt_id_of(BT_MINTED_SERIAL_LIMIT, 0) | hash_of(key, hash_of(level ? level : "", 0)) >> 2;
}

static uint64_t cohort_of(const char *level, baton_lifetime lifetime) {
    return hash_of(level, 0) >> 3 << 2 | (uint64_t)(lifetime - BATON_LIFETIME_SCENE);
}

static baton_result check_name(const char *name, const char *what) {
    size_t length = strlen(name);
    if (length <= BATON_MAX_AUTHORED_NAME_BYTES && bt_is_printable(name, length)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "%s is at most %d bytes of printable UTF-8, and this one, of %zu bytes, is not. "
                   "Choose another.",
                   what, BATON_MAX_AUTHORED_NAME_BYTES, length);
}

static baton_result check_authored(const baton_world *draft, const baton_authored *given) {
    if (draft->role != BT_ROLE_ALONE) {
        return BT_FAIL(BATON_ERROR_STATE, "a session's world is no draft. Author levels in one "
                                          "from baton_world_create, before the session starts.");
    }
    if (!given->key || !*given->key) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "an authored entity has no key. Give it one.");
    }
    BT_TRY(check_name(given->level, "a level's name"));
    BT_TRY(check_name(given->key, "an authored entity's key"));
    if (given->type == 0 || given->type > draft->layout.type_count ||
        !bt_type_is_ordinary(draft->layout.type_by_id[given->type])) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "\"%s\" has type %" PRIu32 ". Use an id from baton_schema_add_type.",
                       given->key, given->type);
    }
    if (bt_type_rolls_back(draft->layout.type_by_id[given->type])) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "\"%s\" is of a rollback type, which no level can have. Have the host spawn it.",
            given->key);
    }
    if (bt_world_row(draft, baton_authored_id(given->level, given->key))) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "level \"%s\" already has the key \"%s\". Choose another.", given->level,
                       given->key);
    }
    if (draft->store.entity_count < draft->max_entities) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT,
                   "\"%s\" would pass the limit of %" PRIu32 " entities. Raise max_entities.",
                   given->key, draft->max_entities);
}

baton_result baton_author(baton_world *draft, const baton_authored *authored,
                          baton_entity *entity) {
    if (entity) *entity = 0;
    BT_REQUIRE(draft);
    baton_authored given;
    BT_TRY(bt_sized_read(&given, sizeof given, authored, "baton_authored"));
    if (!given.level) given.level = "";
    BT_TRY(check_authored(draft, &given));
    const bt_type *type = draft->layout.type_by_id[given.type];
    bt_authored listing = {.id = baton_authored_id(given.level, given.key),
                           .cohort = cohort_of(given.level, type->lifetime),
                           .avatar = given.avatar};
    BT_TRY(bt_catalogue_put(&draft->allocator, &draft->drafted, listing, given.level, given.key));
    BT_TRY(bt_world_insert_preset(draft, type, listing.id, 0));
    if (entity) *entity = listing.id;
    return BATON_OK;
}

static baton_result list_entities(const baton_allocator *allocator, const baton_world *draft,
                                  bt_catalogue *catalogue) {
    for (const bt_row *row = draft->store.newest; row; row = row->older) {
        if (row->id == BATON_SHARED) continue;
        const bt_authored *listing = bt_catalogue_find(&draft->drafted, row->id);
        if (!listing) {
            return BT_FAIL(BATON_ERROR_ARGUMENT,
                           "the draft has a \"%s\" with no key. Make its entities with "
                           "baton_author, and give it no players.",
                           row->type->name);
        }
        BT_TRY(bt_catalogue_put(allocator, catalogue, *listing, listing->level, listing->key));
    }
    bt_catalogue_sort(allocator, catalogue);
    const bt_authored *listings = catalogue->listings.items;
    size_t levels = 0;
    for (size_t i = 0; i < catalogue->listings.count; i++) {
        levels += i == 0 || strcmp(listings[i].level, listings[i - 1].level) != 0;
    }
    if (levels <= BATON_MAX_LEVELS) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT, "the draft has %zu levels; the limit is %d. Merge some.",
                   levels, BATON_MAX_LEVELS);
}

baton_result baton_schema_set_levels(baton_schema *schema, baton_world *draft) {
    BT_REQUIRE(schema);
    BT_REQUIRE(draft);
    bt_catalogue catalogue = {0};
    bt_writer patterns = bt_writer_growing(&schema->allocator);
    baton_result result = list_entities(&schema->allocator, draft, &catalogue);
    if (result == BATON_OK) bt_world_write(draft, &patterns);
    if (patterns.failed) result = BATON_ERROR_MEMORY;

    bt_catalogue_free(&schema->allocator, result == BATON_OK ? &schema->catalogue : &catalogue);
    bt_writer_free(result == BATON_OK ? &schema->patterns : &patterns);
    if (result != BATON_OK) return result;
    schema->catalogue = catalogue;
    schema->patterns = patterns;
    return BATON_OK;
}

baton_result baton_describe_authored(const baton_world *world, baton_entity entity,
                                     baton_authored *description) {
    BT_REQUIRE(world);
    const bt_authored *listing = bt_catalogue_find(&world->levels.catalogue, entity);
    if (!listing) {
        return BT_FAIL(BATON_ERROR_NOT_FOUND, "entity %" PRIu64 " is in no level.", entity);
    }
    baton_authored found = {.level = listing->level,
                            .key = listing->key,
                            .type = bt_pattern_of(world, entity)->type->id,
                            .avatar = listing->avatar};
    return bt_sized_write(description, &found, sizeof found, "baton_authored");
}
