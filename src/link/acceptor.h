/* The side of a handshake that answers. It keeps nothing and agrees no key until the dialler has
 * shown, by returning a cookie, that it can be reached at its address. */
#ifndef BT_LINK_ACCEPTOR_H
#define BT_LINK_ACCEPTOR_H

#include "link/handshake.h"
#include "link/table.h"

typedef struct bt_acceptor {
    uint8_t cookie_key[32];
    bt_spent_stamps spent[BT_STAMP_LEVELS];
} bt_acceptor;

void bt_acceptor_start(bt_port *port, bt_acceptor *acceptor);
bt_verdict bt_acceptor_take_hello(bt_port *port, bt_acceptor *acceptor, bt_credentials *credentials,
                                  bt_link_table *table, const baton_datagram *datagram);
bt_verdict bt_acceptor_take_finish(bt_port *port, bt_link *link, bt_span message);

#endif
