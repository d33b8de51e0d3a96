/* The herald tells the LAN and the relay of the session. What to tell is in the books, so whoever
 * hosts next carries on. */
#ifndef BT_SESSION_HERALD_H
#define BT_SESSION_HERALD_H

#include "session/allowance.h"

#include <baton/session.h>

typedef struct bt_herald {
    uint64_t due_us;
    uint64_t token;       /* Of its beacons; 0 while it sends none. */
    uint64_t fingerprint; /* 0 until it is needed. */
    bt_allowance pongs;
} bt_herald;

void bt_herald_step(baton_session *session);
/* An endpoint's `take_stray`, with the session as its context. It answers pings. */
bool bt_herald_take(void *context, const baton_datagram *datagram);

#endif
