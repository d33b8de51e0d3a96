/* Levels in a running world.
 *
 * A pattern is an authored entity as its level has it. A cohort is those entities of one level that
 * share a lifetime, and so come and go together. The shared record holds each cohort that is live,
 * with an era that is new every time it is made. That is all the state there is: an entity of a
 * live cohort that has no row has been despawned, and one that has differs where it is unlike its
 * pattern. So tombstones and differences pass to an heir, and into an encoding, with nothing more.
 */
#ifndef BT_WORLD_LEVELS_H
#define BT_WORLD_LEVELS_H

#include "base/writer.h"
#include "world/catalogue.h"
#include "world/rows.h"

typedef struct bt_levels {
    bt_catalogue catalogue; /* In order. */
    baton_world *patterns;  /* NULL without levels. Its types and fields have this world's ids. */
    bt_writer digest;       /* See level_digest.h. */
} bt_levels;

const bt_catalogue *bt_world_catalogue(const baton_world *world);
/* NULL if no level has the entity. */
const bt_row *bt_pattern_of(const baton_world *world, baton_entity id);
/* False if a level has the entity as another type, or if it is a record with an authored id. */
bool bt_id_suits(const baton_world *world, baton_entity id, const bt_type *type);

/* A cohort's number is a hash of its level's name, above two bits for the lifetime. */
static inline baton_lifetime bt_cohort_lifetime(uint64_t cohort) {
    return (baton_lifetime)(BATON_LIFETIME_SCENE + (cohort & 3));
}

/* 0 unless the cohort is live. */
uint64_t bt_cohort_era(const baton_world *world, uint64_t cohort);

/* Those of `fields` in which the row is unlike its pattern, once rounded. */
uint64_t bt_row_differences(const bt_row *row, const bt_row *pattern, uint64_t fields);
/* Makes the entity exist as its pattern has it: with no owner, and with defaults outside `fields`.
 * Errors: MEMORY. */
baton_result bt_world_make_authored(baton_world *world, const bt_row *pattern, uint64_t fields);

/* For a host. Makes those of the level's cohorts that are not live; a name that no level has is
 * fine. Errors: MEMORY, after which the caller's group must be undone. */
baton_result bt_world_enter(baton_world *world, const char *level);
/* Ends the cohorts of this lifetime or less, whose rows have gone. Errors: MEMORY. */
baton_result bt_end_cohorts(baton_world *world, baton_lifetime lifetime);

/* Whether it is an authored avatar. */
bool bt_is_avatar(const baton_world *world, baton_entity id);
/* Gives the player the first free avatar, if it has none. Errors: MEMORY. */
baton_result bt_world_deal_avatar(baton_world *world, baton_player player);
size_t bt_world_free_avatars(const baton_world *world);

#endif
