/* A machine's own requests, from when they are made until they are answered, and what comes back
 * from the host for the game. */
#ifndef BT_SESSION_OUTBOX_H
#define BT_SESSION_OUTBOX_H

#include "session/allowance.h"
#include "session/parcels.h"

typedef struct bt_requester {
    bt_queue open; /* Parcels, in the order of their sequences. */
    size_t open_bytes;
    uint64_t last_made;    /* Receipts draw their ids from the same counter. */
    uint64_t last_offered; /* To the present host. */
    uint64_t last_sent;    /* To any. */
    uint64_t last_answered;
    bt_allowance allowance;

    bt_queue arrived; /* Replies and messages that wait for the view to catch up. */
} bt_requester;

/* As baton_request. */
baton_result bt_outbox_add(baton_session *session, const char *name, bt_span data, bt_sight sight,
                           uint64_t *request);
/* Offers the present host, be it this machine, the requests that it has not had. */
void bt_outbox_offer(baton_session *session);
/* There is a new host, or a new stream from the same one. Every open request is to be offered
 * again, so the replies that wait are withdrawn; so are the messages from after `last_kept_tick`.
 */
void bt_outbox_restart(baton_session *session, uint64_t last_kept_tick);

/* False if there is no room. */
bool bt_outbox_accept(baton_session *session, bt_message_kind kind, const bt_parcel *parcel);
bool bt_outbox_take_arrival(baton_session *session, baton_event *event);
/* Once the session is over: settles each request that is still open. */
bool bt_outbox_take_abandoned(baton_session *session, baton_event *event);

#endif
