/* A browser's half that listens to the LAN. A host is shown once it has answered a ping, which
 * proves that its address is real and can be reached. */
#ifndef BT_SESSION_BROWSER_LAN_H
#define BT_SESSION_BROWSER_LAN_H

#include "base/memory.h"
#include "session/allowance.h"
#include "session/beacon.h"

typedef struct bt_lan_host {
    baton_address address;
    bt_listing listing;
    uint64_t nonce; /* Of the ping that is out, or 0. */
    uint64_t pinged_us, ping_us, expires_us;
} bt_lan_host;

typedef struct bt_lan {
    const baton_allocator *allocator;
    baton_transport *transport;
    BT_ARRAY(bt_lan_host) hosts;
    size_t shown; /* Those that have answered come first. */
    bt_allowance pings;
    bool short_of_memory;
} bt_lan;

/* An endpoint's `take_stray`, with a bt_lan as its context. */
bool bt_lan_take(void *context, const baton_datagram *datagram);
void bt_lan_expire(bt_lan *lan, uint64_t now_us);

#endif
