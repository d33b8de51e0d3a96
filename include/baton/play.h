/* Input, and the fixed steps of predicted and rollback types.
 *
 * No game code runs inside Baton. Each tick is a series of events: BATON_EVENT_INPUT for each of
 * this machine's controllers, BATON_EVENT_STEP for each entity that is to be stepped here, and then
 * BATON_EVENT_TICK. Steps may be run again; the other two never are.
 *
 *     case BATON_EVENT_INPUT: baton_set_input(session, event.number, move, &stick); break;
 *     case BATON_EVENT_STEP: baton_get_input(session, move, &stick); walk(event.entity, &stick);
 */
#ifndef BATON_PLAY_H
#define BATON_PLAY_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_CONTROLLERS = 4
};

typedef struct baton_play_config {
    size_t size;
} baton_play_config;

/* Gives the session input and steps, for the rest of its life. Call it on every machine, before the
 * first frame. `config` may be NULL. Errors: ARGUMENT, STATE (a second time), MEMORY. */
BATON_API baton_result baton_attach_play(baton_session *session, const baton_play_config *config);

/* How many people play at this machine, from the next tick on; 1 at first. They share its
 * baton_player, and their controllers are numbered from 1 whatever its seat. An entity follows its
 * owner's first, unless its type has a `controller` field (schema.h). Like every call below, it is
 * a STATE error without baton_attach_play. Errors: ARGUMENT. */
BATON_API baton_result baton_set_controllers(baton_session *session, uint32_t count);

/* Sets one field of a controller's input, rounded, until it is set again. Call it at any time: a
 * tick takes its sample once the game has had BATON_EVENT_INPUT. Errors: ARGUMENT, RANGE. */
BATON_API baton_result baton_set_input(baton_session *session, uint32_t controller,
                                       baton_input input, const baton_value *value);
/* Returns all its fields to their defaults. Errors: ARGUMENT. */
BATON_API baton_result baton_clear_input(baton_session *session, uint32_t controller);

typedef struct baton_step_info {
    size_t size;
    double seconds; /* One tick. */
    /* For baton_random_seed: the same wherever and whenever this step is run. */
    uint64_t seed;
    /* Nonzero if this machine has run the step before, so its sounds and sparks are not wanted. */
    uint32_t replay;
    uint32_t controller;
} baton_step_info;

/* These two are about the BATON_EVENT_STEP that was polled last. The input has its defaults if the
 * entity has no owner, or the owner is absent. Errors: ARGUMENT, STATE (no step is running). */
BATON_API baton_result baton_describe_step(const baton_session *session, baton_step_info *info);
BATON_API baton_result baton_get_input(const baton_session *session, baton_input input,
                                       baton_value *value);

#ifdef __cplusplus
}
#endif
#endif
