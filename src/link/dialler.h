/* The side of a handshake that starts it. */
#ifndef BT_LINK_DIALLER_H
#define BT_LINK_DIALLER_H

#include "link/handshake.h"

void bt_dialler_start(bt_port *port, bt_credentials *credentials, bt_link *link,
                      const baton_address *address, const bt_key *key);
/* Sends the HELLO or FINISH if it is due, and returns when it next will be. */
uint64_t bt_dialler_flush(bt_port *port, bt_link *link);

/* Each takes what follows the packet's connection id. */
bt_verdict bt_dialler_take_refusal(bt_port *port, bt_link *link, bt_reader *reader);
bt_verdict bt_dialler_take_cookie(bt_port *port, bt_link *link, const baton_address *from,
                                  bt_reader *reader);
bt_verdict bt_dialler_take_welcome(bt_port *port, const bt_credentials *credentials, bt_link *link,
                                   bt_span message);

#endif
