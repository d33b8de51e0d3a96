/* A world: entities, one shared record and a record for each player.
 *
 * The two kinds of record are entities too, so fields.h and containers.h read and write all three.
 * A session has a world of its own (baton_session_world). One made with baton_world_create
 * stands alone, for tools and tests, and may write anything.
 */
#ifndef BATON_WORLD_H
#define BATON_WORLD_H

#include <baton/schema.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_world baton_world;

/* The same on every machine, below 2^63, and rising in the order of spawning, with those of levels
 * above all others. An id never comes to mean another entity. 0 is no entity. */
typedef uint64_t baton_entity;
/* A player's id is the id of that player's record. 0 is no player. */
typedef uint64_t baton_player;

enum {
    BATON_SHARED = 1,          /* The entity that is the shared record. */
    BATON_MAX_WRITES_DEPTH = 8 /* Of nested groups of writes. */
};

typedef struct baton_world_config {
    size_t size;
    const baton_schema *schema;
    const baton_allocator *allocator;
    const baton_logger *logger;
    uint32_t max_entities; /* 1,048,576, records aside. */
    uint32_t reserved;
} baton_world_config;

/* Errors: ARGUMENT, SCHEMA, MEMORY. */
BATON_API baton_result baton_world_create(const baton_world_config *config, baton_world **world);
/* Only for a world from baton_world_create. NULL is ignored. */
BATON_API void baton_world_destroy(baton_world *world);

/* Host only. The entity starts with its fields' defaults. `owner` may be 0, and `entity` NULL. In a
 * world that stands alone, BATON_TYPE_PLAYER with no owner makes a player's record.
 * Errors: ARGUMENT, DENIED, STALE (the owner), LIMIT, MEMORY. */
BATON_API baton_result baton_spawn(baton_world *world, baton_type type, baton_player owner,
                                   baton_entity *entity);
/* Host only. Its children go with it, or are set down (schema.h). Records cannot be despawned.
 * Errors: ARGUMENT, DENIED, STALE, MEMORY. */
BATON_API baton_result baton_despawn(baton_world *world, baton_entity entity);
/* Host only. An `owner` of 0 frees the entity. Errors: ARGUMENT, DENIED, STALE, MEMORY. */
BATON_API baton_result baton_set_owner(baton_world *world, baton_entity entity, baton_player owner);

/* False once an entity is despawned or out of this machine's view. */
BATON_API bool baton_exists(const baton_world *world, baton_entity entity);
/* 0 for an entity that cannot be read. A player's record is owned by that player. */
BATON_API baton_type baton_type_of(const baton_world *world, baton_entity entity);
BATON_API baton_player baton_owner_of(const baton_world *world, baton_entity entity);

BATON_API size_t baton_count(const baton_world *world, baton_type type);
/* The entity of this type with the lowest id above `after`, or 0. Spawning and despawning in the
 * middle of a walk is safe:
 *
 *     for (baton_entity e = 0; (e = baton_next(world, crate, e));) ...
 */
BATON_API baton_entity baton_next(baton_world *world, baton_type type, baton_entity after);
/* Fills `entities` with the type's lowest `capacity` ids, rising, and returns how many that is. */
BATON_API size_t baton_list_entities(const baton_world *world, baton_type type,
                                     baton_entity *entities, size_t capacity);

/* Host only. The writes, spawns, despawns and changes of owner between baton_begin_writes and
 * baton_undo_writes leave no trace. Groups nest, and one still open at the end of the tick is
 * kept. Errors: DENIED, LIMIT (too deep), STATE (no group is open). */
BATON_API baton_result baton_begin_writes(baton_world *world);
BATON_API baton_result baton_keep_writes(baton_world *world);
BATON_API baton_result baton_undo_writes(baton_world *world);

/* Change tracking, local to this machine. The revision rises with every change that another
 * machine could notice; a write that rounds to the value already there is none. Undoing a change
 * does not lower it, but the change no longer counts for baton_changed_since. */
BATON_API uint64_t baton_world_revision(const baton_world *world);
/* Whether the field, or with a `field` of 0 anything of the entity, changed after `revision`. */
BATON_API bool baton_changed_since(const baton_world *world, baton_entity entity, baton_field field,
                                   uint64_t revision);

/* A hash of everything in the world, rounded to each field's precision. It is the same on every
 * platform, whatever the order of declarations. */
BATON_API uint64_t baton_world_checksum(baton_world *world);
/* A hash of the part that is in `viewer`'s audience, or with 0 in everyone's. To compare a
 * member's view with what the host shows it, see baton_view_checksum. */
BATON_API uint64_t baton_world_audience_checksum(baton_world *world, baton_player viewer);

/* Encodes the whole world, rounded to each field's precision. `length` is set to the size needed,
 * and a `capacity` below that is a LIMIT error; so ask first with NULL and 0.
 * Errors: ARGUMENT, LIMIT, MEMORY. */
BATON_API baton_result baton_world_encode(baton_world *world, void *bytes, size_t capacity,
                                          size_t *length);
/* Replaces the contents of a world that stands alone. Errors: ARGUMENT, DATA, SCHEMA (naming the
 * first difference), STATE (a session's world), LIMIT, MEMORY. */
BATON_API baton_result baton_world_decode(baton_world *world, const void *bytes, size_t length);

#ifdef __cplusplus
}
#endif
#endif
