/* What a link sends in one flush. */
#ifndef BT_LINK_TRANSMIT_H
#define BT_LINK_TRANSMIT_H

#include "link/link.h"

/* Returns when the link next has something to send, unless a packet or a message comes first. */
uint64_t bt_link_transmit(bt_port *port, bt_link *link);

#endif
