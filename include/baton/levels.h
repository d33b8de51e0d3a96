/* Levels: entities that every machine has from the game's own files, each under a key.
 *
 * A level has the name of a scene, and its entities appear when a session starts in that scene or
 * travels to it. Each machine makes them itself, so one costs nothing until it differs from the
 * level. They are otherwise like any others: written, owned, despawned, and cleared when their
 * type's lifetime ends. The next entry to the level then makes them afresh, with the same ids.
 *
 * Levels are part of the schema. Once it has all its types and fields, draft them in a world that
 * stands alone, with baton_author and ordinary writes, and pass that to baton_schema_set_levels. A
 * join between builds whose levels differ is refused, and the reason names the level.
 */
#ifndef BATON_LEVELS_H
#define BATON_LEVELS_H

#include <baton/world.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_LEVELS = 256,
    BATON_MAX_AUTHORED_NAME_BYTES = 255 /* Of a level's name, or of a key. */
};

typedef struct baton_authored {
    size_t size;
    const char *level; /* The scene's name; NULL for "", where a session starts by default. */
    const char *key;   /* Printable UTF-8, not empty, and unique in its level. */
    baton_type type;
    /* Nonzero: an avatar. A player who has none is given the free one with the lowest number, on
     * joining, on entering the level, or when one comes free. It comes free when its owner leaves,
     * unless its type's on_leave is KEEP. One that the game has given to someone is not free. */
    uint32_t avatar;
} baton_authored;

/* Adds an entity, with its fields' defaults, to a world that stands alone. `entity` may be NULL.
 * Errors: ARGUMENT, STATE (a session's world), LIMIT, MEMORY. */
BATON_API baton_result baton_author(baton_world *draft, const baton_authored *authored,
                                    baton_entity *entity);
/* Copies the draft's entities, in place of any earlier levels. Its shared record is ignored.
 * Errors: ARGUMENT (it has a player, or an entity from baton_spawn), LIMIT, MEMORY. A world that is
 * made from a schema with other types or fields than the draft's fails with SCHEMA. */
BATON_API baton_result baton_schema_set_levels(baton_schema *schema, baton_world *draft);

/* The id that an authored entity has on every machine, in every session and in every build. It
 * depends on nothing else, so ask baton_exists. `level` may be NULL; a NULL `key` gives 0. */
BATON_API baton_entity baton_authored_id(const char *level, const char *key);
/* Whether or not it exists now. The names live as long as the world.
 * Errors: ARGUMENT, NOT_FOUND (no level has it). */
BATON_API baton_result baton_describe_authored(const baton_world *world, baton_entity entity,
                                               baton_authored *description);

#ifdef __cplusplus
}
#endif
#endif
