/* The LAN's datagrams, which travel in the clear and outside any link:
 *
 *     BEACON       kind 1, token 8, a listing
 *     PING, PONG   kind 1, token 8, nonce 8
 *
 * A BEACON may earn a PING and a PING a PONG, and none is longer than what it answers. */
#ifndef BT_SESSION_BEACON_H
#define BT_SESSION_BEACON_H

#include "relay/listing.h"

enum {
    BT_BEACON_INTERVAL_US = 1000000
};

/* First bytes, which no link packet has. */
typedef enum bt_beacon_kind {
    BT_BEACON = 0x50,
    BT_BEACON_PING = 0x51,
    BT_BEACON_PONG = 0x52
} bt_beacon_kind;

typedef struct bt_beacon {
    bt_beacon_kind kind;
    uint64_t token; /* The host's. Only those who hear its LAN know it. */
    uint64_t nonce; /* The browser's. */
    bt_listing listing;
} bt_beacon;

/* Sets the datagram's data and length. */
void bt_write_beacon(baton_datagram *datagram, const bt_beacon *beacon);
bool bt_read_beacon(const baton_datagram *datagram, bt_beacon *beacon);

#endif
