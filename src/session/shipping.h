/* The game's bulk transfers. The link room carries them; this decides over which link, and for how
 * long. The calls of baton/transfers.h are in shipping.c too. */
#ifndef BT_SESSION_SHIPPING_H
#define BT_SESSION_SHIPPING_H

#include "link/transfers.h"

#include <baton/events.h>

/* Takes a message from either of the transfers' streams. */
bt_transfer_verdict bt_shipping_on_message(baton_session *session, const bt_link_event *event);
/* Gives a link to the transfers that wait for one, and ends those whose other end has gone. */
void bt_shipping_step(baton_session *session);
void bt_shipping_send(baton_session *session);
bool bt_shipping_take_event(baton_session *session, baton_event *event);

#endif
