/* Who holds a code: opening a lobby, claiming one, and what members say to its witness. */
#ifndef BT_RELAY_HOSTING_H
#define BT_RELAY_HOSTING_H

#include "relay/visitor.h"

/* Each is false if the message is malformed. */
bool bt_take_host(baton_relay *relay, bt_visitor *visitor, const bt_control_request *request);
bool bt_take_witness_message(baton_relay *relay, bt_visitor *visitor, bt_span message);

#endif
