/* Links are destroyed only by a sweep, so nothing that the room above calls can pull one away. */
#include "link/table.h"

#include "base/numbers.h"

enum {
    SPARE_FAREWELLS = 64 /* Beyond one for each link that may be open. */
};

void bt_link_table_free(bt_port *port, bt_link_table *table) {
    for (size_t i = 0; i < table->links.count; i++) bt_link_destroy(port, table->links.items[i]);
    bt_free(port->config.allocator, table->links.items);
    bt_id_map_free(port->config.allocator, &table->places);
    bt_id_map_free(port->config.allocator, &table->hellos);
}

bt_link *bt_link_table_find(const bt_link_table *table, uint32_t connection_id) {
    const uint32_t *place = connection_id ? bt_id_map_find(&table->places, connection_id) : NULL;
    return place ? table->links.items[*place] : NULL;
}

bt_link *bt_link_table_find_hello(const bt_link_table *table, uint64_t hello) {
    const uint32_t *connection_id = bt_id_map_find(&table->hellos, hello);
    bt_link *link = connection_id ? bt_link_table_find(table, *connection_id) : NULL;
    return link && link->state != BT_STATE_ENDED ? link : NULL;
}

bt_link *bt_link_table_add(bt_port *port, bt_link_table *table, const baton_address *peer,
                           uint64_t hello) {
    const baton_allocator *allocator = port->config.allocator;
    size_t count = table->links.count;
    if (count == table->links.capacity &&
        !bt_grow(allocator, &table->links.items, &table->links.capacity, count + 1,
                 sizeof(bt_link *))) {
        return NULL;
    }
    if (!bt_id_map_reserve(allocator, &table->places, count + 1)) return NULL;
    if (hello && !bt_id_map_reserve(allocator, &table->hellos, count + 1)) return NULL;
    uint32_t connection_id;
    bt_port_random(port, &connection_id, sizeof connection_id);
    while (connection_id == 0 || bt_link_table_find(table, connection_id)) connection_id++;

    bt_link *link = bt_link_create(port, (uint64_t)++table->made << 32 | connection_id, peer);
    if (!link) return NULL;
    bt_id_map_put(allocator, &table->places, connection_id, (uint32_t)count);
    if (hello) bt_id_map_put(allocator, &table->hellos, hello, connection_id);
    link->hello = hello;
    table->links.items[table->links.count++] = link;
    return link;
}

bool bt_link_table_is_full(const bt_port *port) {
    size_t dialling = port->in_state[BT_STATE_DIALLING].count;
    return dialling + port->in_state[BT_STATE_OPEN].count >= port->config.max_links;
}

void bt_link_table_excuse_dials(const bt_port *port, uint64_t away_us) {
    for (const bt_hook *at = port->in_state[BT_STATE_DIALLING].first; at; at = at->next) {
        at->link->state_since_us = BT_MIN(at->link->state_since_us + away_us, port->now_us);
    }
}

void bt_link_table_excuse_peers(const bt_port *port, uint64_t away_us) {
    for (const bt_hook *at = port->in_state[BT_STATE_OPEN].first; at; at = at->next) {
        bt_link *link = at->link;
        link->excused_us = BT_MIN(link->excused_us + away_us, port->now_us - link->heard_us);
    }
}

static void remove_link(bt_port *port, bt_link_table *table, bt_link *link) {
    uint32_t connection_id = bt_connection_id_of(link->id);
    uint32_t place = *bt_id_map_find(&table->places, connection_id);
    bt_link *last = table->links.items[--table->links.count];
    table->links.items[place] = last;
    bt_id_map_put(port->config.allocator, &table->places, bt_connection_id_of(last->id), place);
    bt_id_map_remove(&table->places, connection_id);
    /* The same HELLO may have come again since this link ended, and have a new one. */
    const uint32_t *answered = link->hello ? bt_id_map_find(&table->hellos, link->hello) : NULL;
    if (answered && *answered == connection_id) bt_id_map_remove(&table->hellos, link->hello);
    bt_link_destroy(port, link);
}

/* The farewell that has to make way, if there are too many: one that has been heard goes first. */
static bt_link *surplus_farewell(const bt_port *port) {
    const bt_chain *closing = &port->in_state[BT_STATE_CLOSING];
    const bt_chain *draining = &port->in_state[BT_STATE_DRAINING];
    size_t count = closing->count + draining->count;
    if (count <= SPARE_FAREWELLS || count - SPARE_FAREWELLS <= port->config.max_links) return NULL;
    return bt_chain_first(draining->count ? draining : closing);
}

void bt_link_table_sweep(bt_port *port, bt_link_table *table) {
    for (bt_link *link; (link = surplus_farewell(port));) bt_link_expire(port, link);
    for (bt_link *link; (link = bt_timers_due(&port->sweeps, port->now_us));) {
        if (link->state == BT_STATE_ENDED && !link->visible) {
            remove_link(port, table, link);
        } else {
            bt_link_sweep(port, link);
        }
    }
}
