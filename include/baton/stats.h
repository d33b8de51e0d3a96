/* Stats, achievements and unlocks, which a profile keeps. Events raise stats, a stat's threshold
 * earns an achievement, and an achievement, a threshold or a tag earns an unlock. What is earned is
 * saved at once, is never lost again, and comes out of baton_profile_poll once.
 *
 * Declare them before baton_profile_load, each after what it refers to. Names are 1 to
 * BATON_MAX_NAME_BYTES of printable UTF-8.
 * Errors of each declaration: ARGUMENT, STATE, SCHEMA, LIMIT, MEMORY.
 */
#ifndef BATON_STATS_H
#define BATON_STATS_H

#include <baton/profile.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_STATS = 1024, /* And as many achievements, and unlocks. */
    BATON_MAX_STAT_EVENTS = 16
};

typedef struct baton_stat_config {
    size_t size;
    const char *name;
    const char *const *events; /* That raise it; one of its own name. */
    size_t event_count;
    baton_lifetime lifetime; /* When that ends it is zero again; a run. */
    uint32_t largest;        /* Nonzero: it keeps the largest amount, and not their sum. */
} baton_stat_config;

typedef struct baton_achievement_config {
    size_t size;
    const char *name;
    const char *stat;
    int64_t threshold; /* 1. */
} baton_achievement_config;

/* It is earned by whichever of the three that are set comes first. */
typedef struct baton_unlock_config {
    size_t size;
    const char *name;
    const char *achievement;
    const char *tag;
    const char *stat;
    int64_t threshold; /* Of that stat; 1. */
} baton_unlock_config;

BATON_API baton_result baton_profile_add_stat(baton_profile *profile,
                                              const baton_stat_config *config);
BATON_API baton_result baton_profile_add_achievement(baton_profile *profile,
                                                     const baton_achievement_config *config);
BATON_API baton_result baton_profile_add_unlock(baton_profile *profile,
                                                const baton_unlock_config *config);

/* A store's own stats, such as Steam's. Its functions are called on the game's thread, and should
 * not block. One that fails is called again with the next write. */
typedef struct baton_stats_platform {
    size_t size;
    void *context;
    /* A stat is never set before this has succeeded for it, nor a permanent one to less. */
    baton_result (*get_stat)(void *context, const char *name, int64_t *value);
    baton_result (*set_stat)(void *context, const char *name, int64_t value);
    baton_result (*achieve)(void *context, const char *name);
    /* The platform judges its achievements here, so a boundary calls it before zeroing stats, as
     * well as after. */
    baton_result (*store)(void *context);
} baton_stats_platform;

BATON_API baton_result baton_profile_set_platform(baton_profile *profile,
                                                  const baton_stats_platform *platform);

/* The rest come after the load.
 * Errors: ARGUMENT, STATE, NOT_FOUND (nothing declared has that name), MEMORY. */

/* An event of this player's, with an amount of 0 or more. For the whole team, see baton_tally. */
BATON_API baton_result baton_profile_record(baton_profile *profile, const char *event,
                                            int64_t amount);
BATON_API baton_result baton_profile_tag(baton_profile *profile, const char *tag);
/* Errors: also DATA, for a stat that could not be read, and so is not written. */
BATON_API baton_result baton_profile_get_stat(const baton_profile *profile, const char *name,
                                              int64_t *value);
BATON_API baton_result baton_profile_has_achieved(const baton_profile *profile, const char *name,
                                                  bool *earned);
BATON_API baton_result baton_profile_has_unlocked(const baton_profile *profile, const char *name,
                                                  bool *earned);

#ifdef __cplusplus
}
#endif
#endif
