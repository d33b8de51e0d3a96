/* Requests to the host, its replies, and its messages to players.
 *
 * A request takes effect at most once, whatever becomes of the host, and gets exactly one
 * BATON_EVENT_REPLY. A machine's requests run in the order that it made them. A reply waits until
 * the request's effect is confirmed, and until this machine's world shows it.
 */
#ifndef BATON_REQUESTS_H
#define BATON_REQUESTS_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MESSAGE_STREAMS = 4,
    BATON_MAX_OPEN_REQUESTS = 1024,            /* From one machine, not yet answered. */
    BATON_MAX_OPEN_REQUEST_BYTES = 4 * 1048576 /* The same, in all. */
};

/* From any machine, the host included, and during a hold too. `request` may be NULL.
 * Errors: ARGUMENT, STATE (not in a session), LIMIT (size, rate, or too many open), MEMORY. */
BATON_API baton_result baton_request(baton_session *session, const char *name, const void *data,
                                     size_t length, uint64_t *request);

/* These two answer the BATON_EVENT_REQUEST that was polled last. A request that is not answered
 * before the next poll or send succeeds with an empty reply. baton_refuse undoes what the game has
 * written, and withdraws the messages that it has sent, since that event.
 * Errors: ARGUMENT, STATE (no request is being handled), LIMIT, MEMORY. */
BATON_API baton_result baton_reply(baton_session *session, const void *data, size_t length);
BATON_API baton_result baton_refuse(baton_session *session, const char *reason);

/* Host only: asks for a BATON_EVENT_REPLY once this tick is confirmed and, in a saved world, on
 * disk. If it cannot be written, the outcome is UNKNOWN.
 * Errors: ARGUMENT, DENIED, LIMIT, MEMORY. */
BATON_API baton_result baton_commit(baton_session *session, uint64_t *request);
/* Before baton_reply: in a saved world, has this tick written at once, and holds the reply until it
 * is on the disk of whoever is host by then. The sender's later replies wait behind it. If it
 * cannot be written, the outcome is UNKNOWN. A refusal does not wait.
 * Errors: ARGUMENT, STATE (no request is being handled). */
BATON_API baton_result baton_commit_reply(baton_session *session);

/* Host only: a message to one player, or with 0 to all, the host's own included. Messages arrive
 * in order and at most once, when the player's world has caught up with the tick that sent them.
 * They do not wait for confirmation, and those on their way when a host dies are lost.
 * Errors: ARGUMENT, DENIED, STALE (not present), LIMIT (size, or 4 MiB in one tick), MEMORY. */
BATON_API baton_result baton_message(baton_session *session, baton_player player, const char *name,
                                     const void *data, size_t length);
/* The same on one of BATON_MESSAGE_STREAMS streams; baton_message and replies use stream 0. Order
 * holds only within a stream, so a message that is lost, or large, holds up no other stream. */
BATON_API baton_result baton_message_on(baton_session *session, uint32_t stream,
                                        baton_player player, const char *name, const void *data,
                                        size_t length);

#ifdef __cplusplus
}
#endif
#endif
