/* What a machine keeps, and does, while another is the host. */
#ifndef BT_SESSION_FOLLOWER_H
#define BT_SESSION_FOLLOWER_H

#include "replicate/receiver.h"
#include "session/contacts.h"
#include "session/messages.h"

typedef struct bt_follower {
    bt_link_id link; /* To the host that welcomed it; 0 while it follows no one. */
    bt_welcome welcome;
    bt_receiver *view;
    bool streaming;         /* A frame has come since the welcome, */
    uint64_t complete_tick; /* and the newest whose arrivals are all here, or 0. */

    uint64_t heard_us;
    bool dismissed; /* The host has said that it is the host no more, or not ours. */
    bt_beat beat;   /* The newest, while it says that the host is loading or handing over. */
    uint64_t beat_us;
    uint64_t ack_due_us;

    uint64_t owner_sent, owner_acknowledged,
        owner_in_flight; /* Revisions of this machine's world. */
    uint64_t owner_due_us;
} bt_follower;

/* Each takes a message from the end of a link that this machine dialled, and returns false if the
 * message is malformed. */
bool bt_follower_on_welcome(baton_session *session, bt_contact *host, bt_reader *reader);
bool bt_follower_on_message(baton_session *session, bt_message_kind kind, bt_reader *reader);

/* Stops following. The search then joins the same host again, or finds another. */
void bt_follower_detach(baton_session *session);
void bt_follower_send(baton_session *session);

/* How long the host has shown no sign of life. */
uint64_t bt_follower_silence_us(const baton_session *session);
/* The host's beat, while it says that the host is handing over; or NULL. */
const bt_beat *bt_follower_abdication(const baton_session *session);
bool bt_follower_is_holding(const baton_session *session);
bool bt_follower_has_lost_host(const baton_session *session);

#endif
