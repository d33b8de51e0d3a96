/* Steering who hosts. A session survives its host without any of these calls. */
#ifndef BATON_SUCCESSION_H
#define BATON_SUCCESSION_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Host only: whether this player may be an heir, whatever the heir policy. The choice stays with
 * the seat. Errors: ARGUMENT, DENIED, STALE. */
BATON_API baton_result baton_allow_heir(baton_session *session, baton_player player, bool allowed);

/* Host only: makes `player` the host, and stays as a member. With 0 it picks a standby, or else the
 * first heir. Nothing is lost. A BATON_EVENT_REPLY says whether it worked, or that it is unknown
 * because the successor was invited and has not been heard to win. `request` may be NULL.
 * Errors: ARGUMENT, DENIED, STALE (not present), STATE (they may not inherit, or a hand-over is
 * under way), LIMIT. */
BATON_API baton_result baton_hand_over(baton_session *session, baton_player player,
                                       uint64_t *request);
/* Asks for the role back, on the member that last handed it over or on a standby. A
 * BATON_EVENT_REPLY says whether it worked. Errors: ARGUMENT, STATE, DENIED, LIMIT. */
BATON_API baton_result baton_reclaim(baton_session *session, uint64_t *request);

/* Host only: an adrift side stops waiting for the others, and begins a lineage of its own.
 * Errors: ARGUMENT, DENIED, STATE (it is not adrift, or is yielding). */
BATON_API baton_result baton_settle(baton_session *session);

#ifdef __cplusplus
}
#endif
#endif
