/* Turns what has arrived into events for the room above. */
#ifndef BT_LINK_EVENTS_H
#define BT_LINK_EVENTS_H

#include "link/table.h"

/* The link, as long as the room above may use it; or NULL. */
bt_link *bt_visible_link(const bt_link_table *table, bt_link_id id);
bool bt_next_link_event(bt_port *port, const bt_link_table *table, bt_link_event *event);

#endif
