/* The session's dealings with the relay's witness. */
#ifndef BT_SESSION_TESTIMONY_H
#define BT_SESSION_TESTIMONY_H

#include "link/endpoint.h"
#include "relay/ballot.h"

#include <baton/session.h>

typedef struct bt_witness_box {
    bt_link_id link; /* The control link, while it has a place in the lobby; or 0. */
    uint64_t due_us; /* Of the next report or question. */
    uint64_t seen_us;
    bool with_us; /* Its last testimony was of this side. */
} bt_witness_box;

/* Once a frame, after the council and the election, with the link to use from then on. */
void bt_testimony_step(baton_session *session, bt_link_id link);
/* Takes a whole message from the witness. False if it is malformed. */
bool bt_testimony_on_message(baton_session *session, bt_span message);

void bt_testimony_ask(baton_session *session, const bt_ask *ask);

#endif
