/* Which part of the relay each event of a control link goes to. */
#ifndef BT_RELAY_RECEPTION_H
#define BT_RELAY_RECEPTION_H

#include "link/endpoint.h"

#include <baton/relay.h>

void bt_relay_take(baton_relay *relay, const bt_link_event *event);

#endif
