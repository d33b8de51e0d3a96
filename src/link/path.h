/* Where a link's packets go. An authentic packet from a new address proves little, since anyone on
 * the way can send one on from elsewhere; so the link moves only once that address has answered. */
#ifndef BT_LINK_PATH_H
#define BT_LINK_PATH_H

#include <baton/transport.h>

typedef struct bt_route {
    baton_address peer, local;
} bt_route;

typedef struct bt_path {
    bt_route route;
    struct bt_punch *punch; /* Of a link that began through a relay. Only it moves such a link. */

    bt_route candidate; /* All zero if there is none. */
    uint32_t token;
    size_t credit_bytes; /* What the candidate has sent, less what it has been sent. */
    uint64_t challenge_due_us;

    bool owes_response;
    uint32_t peer_token;
} bt_path;

static inline bt_route bt_route_back(const baton_datagram *datagram) {
    return (bt_route){datagram->peer, datagram->local};
}

/* Notes where the peer's newest packet came from. */
void bt_path_heard(bt_path *path, const baton_datagram *datagram, baton_transport *transport);
/* Whether to challenge the candidate now, with a packet of `bytes`. If so, it counts as sent. */
bool bt_path_take_challenge(bt_path *path, size_t bytes, uint64_t now_us);
/* Whether this response moves the link to the candidate. */
bool bt_path_take_response(bt_path *path, const baton_datagram *datagram, uint32_t token);

#endif
