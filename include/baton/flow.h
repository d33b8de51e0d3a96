/* The course of a game: runs and scenes, loading, a joiner's gates, the pause, and timers. */
#ifndef BATON_FLOW_H
#define BATON_FLOW_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_GATES = 16,
    BATON_MAX_TIMERS = 1024,
    BATON_MAX_TALLIES = 256 /* Names of team events, in one session. */
};

/* Host only. At the end of this tick BATON_EVENT_CLEARING comes, what lives for a scene (and, for
 * a new run, what lives for a run) is cleared, and BATON_EVENT_SCENE or BATON_EVENT_RUN follows.
 * Members see it only once it is confirmed. Errors: ARGUMENT, DENIED, LIMIT. */
BATON_API baton_result baton_new_run(baton_session *session);
BATON_API baton_result baton_travel(baton_session *session, const char *scene);
/* The present scene's name, which lives until the next baton_poll. */
BATON_API const char *baton_scene(const baton_session *session);

/* Declares a load, of at most `load_ms`. Until it ends this machine gets no ticks, and its entity
 * events, messages and replies wait; an entity that comes and goes meanwhile raises none. While the
 * host loads, members hold. Errors: ARGUMENT, STATE. */
BATON_API baton_result baton_begin_load(baton_session *session);
BATON_API baton_result baton_end_load(baton_session *session);

/* A gate is something that a joiner must do before it plays, such as streaming in its chunks. Add
 * gates straight after baton_join. Until all are passed, or `gates_ms` after BATON_EVENT_ARRIVED,
 * no one hears of the player and nothing can be given to them.
 * Errors: ARGUMENT, STATE (too late), LIMIT; NOT_FOUND for a gate that was never added. */
BATON_API baton_result baton_add_gate(baton_session *session, const char *name);
BATON_API baton_result baton_pass_gate(baton_session *session, const char *name);

/* Host only. A pause stops the session's clock and its timers, and every machine can see it. Ticks
 * and requests go on, so that a menu works and someone can end the pause.
 * Errors: ARGUMENT, DENIED. */
BATON_API baton_result baton_set_paused(baton_session *session, bool paused);
BATON_API bool baton_is_paused(const baton_session *session);
/* The time played in the world that this machine shows: pauses, holds and loads are left out. */
BATON_API uint64_t baton_clock_us(const baton_session *session);

/* Host only. BATON_EVENT_TIMER comes once, on whoever is host by then, after this much more of the
 * session's clock. Setting a name again moves its timer, and a new run cancels them all.
 * Errors: ARGUMENT, DENIED, LIMIT, MEMORY; NOT_FOUND for cancelling a timer that is not set. */
BATON_API baton_result baton_set_timer(baton_session *session, const char *name, uint64_t after_us);
BATON_API baton_result baton_cancel_timer(baton_session *session, const char *name);
/* On any machine. Errors: ARGUMENT, NOT_FOUND. */
BATON_API baton_result baton_timer_left(const baton_session *session, const char *name,
                                        uint64_t *left_us);

/* Host only. A team event: each player who is present gets BATON_EVENT_TALLY once, even if a
 * takeover undoes this tick and the new host plays it again. Amounts that arrive together come as
 * their sum. Errors: ARGUMENT, DENIED, LIMIT, RANGE, MEMORY. */
BATON_API baton_result baton_tally(baton_session *session, const char *name, int64_t amount);

#ifdef __cplusplus
}
#endif
#endif
