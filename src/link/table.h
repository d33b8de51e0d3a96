/* The links of one endpoint, found by connection id. */
#ifndef BT_LINK_TABLE_H
#define BT_LINK_TABLE_H

#include "base/id_map.h"
#include "base/memory.h"
#include "link/link.h"

/* All zero is empty. */
typedef struct bt_link_table {
    BT_ARRAY(bt_link *) links;
    bt_id_map places; /* From a connection id to its place in `links`. */
    bt_id_map hellos; /* From an accepted link's `hello` to its connection id. */
    uint32_t made;    /* The high half of the latest link's id. */
} bt_link_table;

void bt_link_table_free(bt_port *port, bt_link_table *table);
/* A new link with a random connection id, or NULL if memory ran out. `hello` is 0 for a dial. The
 * caller has it enter its first state. */
bt_link *bt_link_table_add(bt_port *port, bt_link_table *table, const baton_address *peer,
                           uint64_t hello);
bt_link *bt_link_table_find(const bt_link_table *table, uint32_t connection_id);
/* The latest link that was accepted for this HELLO, unless it has ended. */
bt_link *bt_link_table_find_hello(const bt_link_table *table, uint64_t hello);
/* Whether the links that are open or being dialled have reached the limit. */
bool bt_link_table_is_full(const bt_port *port);
/* Takes time that this process was away off its dials, which could not go on without it. */
void bt_link_table_excuse_dials(const bt_port *port, uint64_t away_us);
/* Takes time off the silence of its open links, whose packets may have found no room to wait. */
void bt_link_table_excuse_peers(const bt_port *port, uint64_t away_us);
/* Expires the links whose time is up, and destroys those that are over. */
void bt_link_table_sweep(bt_port *port, bt_link_table *table);

#endif
