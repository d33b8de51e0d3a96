/* What a public endpoint holds. */
#ifndef BT_LINK_BARE_H
#define BT_LINK_BARE_H

#include "link/transfers.h"

#include <baton/link.h>

struct baton_endpoint {
    bt_endpoint *inner;
    baton_transport *transport;
    baton_allocator allocator;
    bt_identity identity;
    uint32_t max_message_bytes, max_queued_bytes;
    bt_transfers transfers;
};

/* Takes a message from either of the transfers' streams. True if it broke the protocol, in which
 * case the link has been closed, and `event` says so. */
bool bt_bare_take_transfer_message(baton_endpoint *endpoint, bt_link_event *event);
bool bt_bare_poll_transfers(baton_endpoint *endpoint, baton_link_event *event);

#endif
