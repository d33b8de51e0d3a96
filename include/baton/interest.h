/* Interest: which entities each player is sent, and what that costs the host.
 *
 * With a session's `interest_radius`, or a type's `range`, a player is sent what is near its
 * viewpoints. Pins and groups (audience.h) and parents (tree.h) work with or without that.
 */
#ifndef BATON_INTEREST_H
#define BATON_INTEREST_H

#include <baton/fields.h>
#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_VIEWPOINTS = 64, /* That the game chooses for one player. */
    BATON_UNSEEN_SENDS = 4     /* In a row with no line of sight, before an entity is withheld. */
};

typedef struct baton_viewpoint {
    baton_entity entity; /* It follows this entity, while that exists; or with 0, */
    baton_vec3 position; /* it stays here. A vec2 position has a z of 0. */
    uint64_t reserved[2];
} baton_viewpoint;

/* Host only. The player sees from these, in place of the positioned entities that it owns, until
 * the scene ends or a `count` of 0 is set. They are part of the world, so they survive the host.
 * Errors: ARGUMENT, DENIED, STALE, RANGE, LIMIT, MEMORY. */
BATON_API baton_result baton_set_viewpoints(baton_world *world, baton_player player,
                                            const baton_viewpoint *viewpoints, size_t count);

typedef struct baton_sight_line {
    size_t size;
    baton_player player;
    baton_entity viewpoint; /* 0 for a fixed one. */
    baton_entity entity;
    baton_vec3 from, to;
} baton_sight_line;

/* Whether nothing is in the way. It is called inside baton_send, each send, for every entity with a
 * position that is in a player's range and that no other rule decides. It may read the world, which
 * refuses writes meanwhile, and must not call the session. */
typedef bool (*baton_sight_hook)(void *context, const baton_sight_line *line);

/* NULL removes it. Set it on every machine that may come to host. Errors: ARGUMENT. */
BATON_API baton_result baton_set_line_of_sight(baton_session *session, baton_sight_hook hook,
                                               void *context);

/* Calls `job(jobs, i)` once for each i below `count`, on any threads, and returns when all have. */
typedef void (*baton_parallel_for)(void *context, size_t count, void (*job)(void *jobs, size_t i),
                                   void *jobs);

/* Spreads each send's relevance and coding over the engine's threads; NULL keeps it on the
 * caller's. The bytes sent are the same. The session's allocator and its sight hook are then called
 * from several threads at once. Errors: ARGUMENT. */
BATON_API baton_result baton_set_parallel_for(baton_session *session, baton_parallel_for hook,
                                              void *context);

/* Counts of the game's entities, as of the player's newest frame. */
typedef struct baton_view_report {
    size_t size;
    uint64_t relevant; /* In view. */
    uint64_t sent;     /* Of those, how many the frame carried, */
    uint64_t waiting;  /* and how many it had no room for. */
    uint64_t withheld_by_distance, withheld_by_sight, withheld_by_pin, withheld_by_group;
    uint64_t frame_bytes;
    uint64_t budget_bytes_per_s; /* The lesser of the setting and what the link allows. */
    uint64_t mirror_frame_bytes; /* If the player is an heir: the size of its mirror's newest. */
} baton_view_report;

/* Host only, and best asked straight after baton_send. The report visits every entity, so it is for
 * tools and not for each tick. Set `report->size` first. Errors: ARGUMENT, DENIED, STALE (the
 * player is not being sent a view, as the host's own is not). For one entity, see reasons.h. */
BATON_API baton_result baton_describe_view(baton_session *session, baton_player player,
                                           baton_view_report *report);

#ifdef __cplusplus
}
#endif
#endif
