/* A profile: a record that stays on the player's own machine, and is never sent to a session.
 *
 * Its variables are the fields of the shared record in a schema of its own, so builds whose
 * profiles differ still play together. Link with baton::store.
 *
 *     baton_profile_create(&config, &profile);
 *     baton_profile_set_merge(profile, xp, BATON_MERGE_SUM);
 *     baton_profile_load(profile);
 *     baton_set_int(baton_profile_world(profile), BATON_SHARED, xp, 10);
 *
 * In each frame:
 *
 *     while (baton_poll(session, &event)) {
 *         baton_profile_observe(profile, session, &event);
 *         handle(&event);
 *     }
 *     baton_profile_update(profile, baton_transport_now_us(transport));
 *     while (baton_profile_poll(profile, &news)) show(&news);
 */
#ifndef BATON_PROFILE_H
#define BATON_PROFILE_H

#include <baton/cloud.h>
#include <baton/events.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_profile baton_profile;

typedef struct baton_profile_config {
    size_t size;
    const baton_schema *schema;        /* NULL for a profile that has only stats. */
    const char *folder;                /* Made if absent. With NULL, nothing is kept. */
    const char *name;                  /* By the rules for a world's; "player". */
    const baton_cloud_provider *cloud; /* Borrowed: it must outlive the profile. */
    const baton_allocator *allocator;  /* Used only on the game's thread. */
    const baton_logger *logger;
    uint32_t interval_ms;       /* The least between writes that nothing asked for; 1,000. */
    uint32_t cloud_interval_ms; /* The same for uploads; 30,000. */
    uint32_t no_thread;         /* Nonzero: writes and uploads block the game's thread. */
    uint32_t reserved;
} baton_profile_config;

/* What becomes of a permanent variable that two machines have both changed. */
typedef enum baton_merge {
    BATON_MERGE_LATER = 0,  /* The later upload stands. */
    BATON_MERGE_LARGER = 1, /* For a bool, int or float. */
    BATON_MERGE_SUM = 2,    /* For an int or float: both machines' changes are added. */
    BATON_MERGE_UNION = 3   /* For a list or map: the elements of both. */
} baton_merge;

/* Reads nothing yet. Errors: ARGUMENT, SCHEMA, MEMORY, SYSTEM. */
BATON_API baton_result baton_profile_create(const baton_profile_config *config,
                                            baton_profile **profile);
/* Waits for a write that has begun, and begins none, so flush first. NULL is ignored. */
BATON_API void baton_profile_destroy(baton_profile *profile);
/* Before the load. Errors: ARGUMENT, STATE, SCHEMA (the rule does not fit the field). */
BATON_API baton_result baton_profile_set_merge(baton_profile *profile, baton_field field,
                                               baton_merge rule);

/* Blocks, once, to read the file and to merge it with the cloud's copy. A damaged file, a variable
 * that no longer fits and a cloud that is away are news, and no errors. After an error the profile
 * can only be destroyed. Errors: ARGUMENT, STATE, MEMORY, TOO_NEW; UNAVAILABLE, if another process
 * has it or it cannot be read just now. */
BATON_API baton_result baton_profile_load(baton_profile *profile);
/* NULL before the load. Its BATON_SHARED has the variables; keep no group of writes open between
 * calls on the profile. The profile owns it. */
BATON_API baton_world *baton_profile_world(baton_profile *profile);

/* Call it with each event before the game handles that. It ends lifetimes at the session's
 * boundaries, and counts team events. Errors: ARGUMENT, STATE, MEMORY. */
BATON_API baton_result baton_profile_observe(baton_profile *profile, const baton_session *session,
                                             const baton_event *event);
/* Begins the writes that are due on any clock of the game's, and takes in those that are done. It
 * does not block. Errors: ARGUMENT, STATE, MEMORY. */
BATON_API baton_result baton_profile_update(baton_profile *profile, uint64_t now_us);
/* Begins a write without waiting for the interval. Errors: as above. */
BATON_API baton_result baton_profile_save(baton_profile *profile);
/* Blocks until everything is on disk, and then tries the cloud, whose failure is only news.
 * Errors: as above, SYSTEM, LIMIT; DENIED, if the profile is frozen. */
BATON_API baton_result baton_profile_flush(baton_profile *profile);

typedef enum baton_profile_news_kind {
    BATON_PROFILE_ACHIEVED = 1, /* Each of these two comes once in the profile's life (stats.h). */
    BATON_PROFILE_UNLOCKED = 2,
    BATON_PROFILE_UNREAD = 3,      /* What is stored under `name` does not fit it any more. */
    BATON_PROFILE_CONFLICT = 4,    /* Two machines changed `name`, and the other value is kept. */
    BATON_PROFILE_QUARANTINED = 5, /* An unreadable copy was put aside. */
    BATON_PROFILE_FROZEN = 6,      /* That could not be done, so nothing more is written. */
    BATON_PROFILE_SAVE_FAILED = 7, /* It is tried again, as is an upload. */
    BATON_PROFILE_UPLOAD_FAILED = 8,
    BATON_PROFILE_NO_CLOUD = 9 /* This profile will not use the cloud again. */
} baton_profile_news_kind;

/* The texts live until the next call on the profile, and are never NULL. */
typedef struct baton_profile_news {
    baton_profile_news_kind kind;
    uint32_t reserved;
    const char *name; /* A variable's, an achievement's or an unlock's; a stat's is "stat:NAME". */
    const char *text; /* For a person. It is logged too. */
    uint64_t more_reserved[4];
} baton_profile_news;

/* Takes the next, or returns false. Past 256 that wait, the rest are only logged; achievements and
 * unlocks are never dropped. Ignore kinds that you do not know. */
BATON_API bool baton_profile_poll(baton_profile *profile, baton_profile_news *news);

/* Exchanges a variable's value with the one that its last conflict kept.
 * Errors: ARGUMENT, STATE, NOT_FOUND, SCHEMA (that does not fit), MEMORY. */
BATON_API baton_result baton_profile_swap_kept(baton_profile *profile, baton_field field);

typedef struct baton_profile_status {
    size_t size;
    /* Why the last write, or exchange with the cloud, failed; empty if it did not. They live until
     * the next call on the profile. */
    const char *failure, *cloud_failure;
    uint64_t writes, uploads;
    uint32_t saved;    /* The disk has all that the last update saw. */
    uint32_t in_cloud; /* So has the cloud, of what is permanent. */
    uint32_t uses_cloud;
    uint32_t frozen;
} baton_profile_status;

/* Errors: ARGUMENT. */
BATON_API baton_result baton_profile_get_status(const baton_profile *profile,
                                                baton_profile_status *status);

#ifdef __cplusplus
}
#endif
#endif
