/* A challenge has no timer: while the peer is at the new address, its packets keep prompting one.
 */
#include "link/path.h"

#include "base/address.h"

enum {
    CHALLENGE_INTERVAL_US = 50000
};

void bt_path_heard(bt_path *path, const baton_datagram *datagram, baton_transport *transport) {
    if (path->punch || bt_address_equal(&datagram->peer, &path->route.peer)) return;
    if (!bt_address_equal(&datagram->peer, &path->candidate.peer)) {
        path->candidate = bt_route_back(datagram);
        baton_transport_random(transport, &path->token, sizeof path->token);
        path->credit_bytes = 0;
        path->challenge_due_us = 0;
    }
    path->credit_bytes += datagram->length;
}

bool bt_path_take_challenge(bt_path *path, size_t bytes, uint64_t now_us) {
    if (path->credit_bytes < bytes || now_us < path->challenge_due_us) return false;
    path->credit_bytes = 0;
    path->challenge_due_us = now_us + CHALLENGE_INTERVAL_US;
    return true;
}

bool bt_path_take_response(bt_path *path, const baton_datagram *datagram, uint32_t token) {
    if (token != path->token || !bt_address_equal(&datagram->peer, &path->candidate.peer)) {
        return false;
    }
    path->route = path->candidate;
    path->candidate = (bt_route){0};
    path->credit_bytes = 0;
    return true;
}
