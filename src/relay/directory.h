/* The relay's list of the lobbies whose hosts want to be found. */
#ifndef BT_RELAY_DIRECTORY_H
#define BT_RELAY_DIRECTORY_H

#include "relay/visitor.h"

/* `listing` is NULL to be listed no more. Only a lobby's host is heeded. */
void bt_take_listing(const bt_visitor *visitor, const bt_listing *listing);
void bt_take_browse(baton_relay *relay, const bt_visitor *visitor, bt_page_query query);

#endif
