/* The routes of a link that began through a relay. Each end chooses the one that it sends on:
 *
 *     relayed --an echo--> direct --no acks--> doubtful --acks, but still no echo--> relayed
 *                             ^------an echo------'
 *
 * In doubt every packet goes both ways, so doubting early costs only copies. */
#ifndef BT_LINK_PUNCH_H
#define BT_LINK_PUNCH_H

#include "link/link.h"
#include "link/probe.h"

typedef enum bt_punch_state {
    BT_PUNCH_RELAYED,
    BT_PUNCH_DIRECT,
    BT_PUNCH_DOUBTFUL
} bt_punch_state;

typedef struct bt_candidate {
    baton_address address; /* All zero if there is none. */
    uint32_t token;
} bt_candidate;

typedef struct bt_punch {
    bt_punch_state state;
    bt_route relayed;
    bool allowed; /* Until the room above says so, nothing is sent to the peer's own address. */
    bt_probe_keys keys;
    /* Those that the peer named, and last where its latest probe came from. */
    bt_candidate candidates[BT_MAX_CANDIDATES + 1];
    unsigned rounds; /* Of probes, since there was a reason to try afresh. */
    uint64_t probed_us;

    uint64_t acked_end, acked_us; /* The flight's, and when that last rose. */
    uint64_t doubt_due_us;        /* UINT64_MAX while no ack is awaited. */
    uint64_t doubted_us;
} bt_punch;

/* For a new link to a relayed address. False without memory. */
bool bt_punch_start(const bt_port *port, bt_link *link, const baton_address *peer);
void bt_punch_free(const bt_port *port, bt_link *link);

/* Allows a direct route, and looks for one at these addresses. */
void bt_punch_aim(bt_port *port, bt_link *link, const baton_address *addresses, size_t count);
/* Takes a datagram of BT_PROBE_BYTES that names this link. */
bt_verdict bt_punch_take(bt_port *port, bt_link *link, const baton_datagram *datagram);

/* These go on either side of a flush of an open link. The second returns when it is next due. */
void bt_punch_begin_flush(bt_port *port, bt_link *link);
uint64_t bt_punch_end_flush(const bt_port *port, bt_link *link);
/* Sends the packet that has just been added through the relay as well, if need be. */
void bt_punch_copy_packet(bt_port *port, const bt_link *link);
/* Paces the link to the relay's cap while it uses the relay. */
void bt_punch_apply_cap(const bt_port *port, bt_link *link);

#endif
