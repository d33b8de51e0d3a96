/* Input, and the fixed steps of predicted and rollback types.
 *
 * A predicted entity is stepped on the host, and ahead of that on its owner's machine. There its
 * step may write, spawn and despawn the predicted entities of that owner, and nothing else. A spawn
 * gets the id that the host will give it. When the host's state differs, the owner's machine goes
 * back to it and runs the later steps again; the reads of drawn.h hide the jump. For rollback
 * types, see match.h.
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
    BATON_MAX_CONTROLLERS = 4,
    BATON_MAX_INPUT_DELAY = 6,
    BATON_NO_INPUT_DELAY = 255, /* For baton_play_config.input_delay, where 0 means the default. */
    BATON_MAX_REWIND_MS = 1000,
    BATON_MAX_STATES = 64 /* That are registered. */
};

typedef struct baton_play_config {
    size_t size;
    /* In ticks, of the matches that this machine starts. By default it is one more than the longest
     * delay between two players, rounded up. */
    uint32_t input_delay;
    /* Nonzero: a match's recent ticks are not run again, twice a second, to check the steps. */
    uint32_t no_audit;
    uint32_t rewind;    /* Nonzero: while this machine hosts, it keeps the past for rewind.h. */
    uint32_t rewind_ms; /* How far back; 250. */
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
    double seconds;  /* One tick. */
    uint64_t number; /* As in the event. In a match it is the match's tick, on every machine. */
    /* For baton_random_seed: the same wherever and whenever this step is run. */
    uint64_t seed;
    /* Nonzero if this machine has run the step before, so its sounds and sparks are not wanted. */
    uint32_t again;
    uint32_t controller;
} baton_step_info;

/* These two are about the BATON_EVENT_STEP that was polled last. The input has its defaults if the
 * entity has no owner, or the owner is absent. Errors: ARGUMENT, STATE (no step is running). */
BATON_API baton_result baton_describe_step(const baton_session *session, baton_step_info *info);
BATON_API baton_result baton_get_input(const baton_session *session, baton_input input,
                                       baton_value *value);

/* Has memory of the engine's own saved and restored with the entities of that mode. It is copied as
 * it is, so it holds no pointers, and only steps write it. For PREDICTED, a correction restores
 * this machine's own earlier copy. For ROLLBACK it is also hashed, recorded and sent to joiners, so
 * it has no padding, and every machine registers the same names and sizes before a match. The
 * memory must outlive the session. Errors: ARGUMENT, STATE, LIMIT, MEMORY. */
BATON_API baton_result baton_register_state(baton_session *session, baton_mode mode,
                                            const char *name, void *memory, size_t bytes);

typedef struct baton_prediction_status {
    size_t size;
    uint64_t ticks;       /* On which this machine predicted something. */
    uint64_t corrections; /* States of the host's that differed from what it had predicted. */
    uint64_t rerun_ticks;
    uint64_t withdrawn; /* Predicted spawns that the host did not make. */
    uint32_t ahead;     /* Inputs that the host's newest state does not have yet. */
    /* The next four are the host's, for that player. */
    uint32_t buffered; /* Inputs that wait. */
    uint64_t starved;  /* Ticks on which none did. */
    uint64_t dropped;  /* Inputs that came faster than time allows. */
    uint32_t waited;   /* Ticks for which their input has now been missing. */
    /* These are this machine's again: the ticks that a correction ran a second time. */
    uint32_t last_depth, max_depth;
    uint32_t reserved;
} baton_prediction_status;

/* `player` matters only on the host. Errors: ARGUMENT, STATE (no play is attached). */
BATON_API baton_result baton_get_prediction_status(const baton_session *session,
                                                   baton_player player,
                                                   baton_prediction_status *status);

#ifdef __cplusplus
}
#endif
#endif
