/* A probe asks whether a direct route works, and an echo says that it does:
 *
 *     kind 1, connection id 4, counter 8, token 4, tag 16
 *
 * They have keys and counters of their own, so the many that a NAT drops are not the link's loss.
 */
#ifndef BT_LINK_PROBE_H
#define BT_LINK_PROBE_H

#include "link/cipher.h"
#include "link/port.h"

enum {
    BT_PROBE = 7,
    BT_ECHO = 8,
    BT_PROBE_BYTES = 33
};

typedef struct bt_probe {
    uint8_t kind;
    uint32_t connection_id; /* The receiver's. */
    uint32_t token;         /* An echo repeats its probe's. */
} bt_probe;

typedef struct bt_probe_keys {
    bt_cipher sending, receiving;
    uint64_t sent, received; /* The latest counters. */
} bt_probe_keys;

void bt_probe_send(bt_port *port, bt_probe_keys *keys, const bt_route *route,
                   const bt_probe *probe);
/* Reads a datagram of BT_PROBE_BYTES. `probe` is good if it is BT_TAKEN. */
bt_verdict bt_probe_read(bt_probe_keys *keys, const baton_datagram *datagram, bt_probe *probe);

#endif
