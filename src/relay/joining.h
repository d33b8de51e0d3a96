/* A guest's way into a lobby. */
#ifndef BT_RELAY_JOINING_H
#define BT_RELAY_JOINING_H

#include "relay/lobby.h"

void bt_take_join(baton_relay *relay, bt_visitor *visitor, const bt_title *asked);
/* Lets in those who were waiting for this lobby's server to wake. */
void bt_admit_the_waiting(baton_relay *relay, bt_lobby *lobby);

#endif
