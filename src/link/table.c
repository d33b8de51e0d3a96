/* Links are destroyed only by a sweep, so nothing that the room above calls can pull one away. */
#include "link/table.h"

#include "base/numbers.h"

enum {
    SPARE_FAREWELLS = 64 /* Beyond one for each link that may be open. */
};

void bt_link_table_free(const bt_port *port, bt_link_table *table) {
    for (size_t i = 0; i < table->links.count; i++) bt_link_destroy(port, table->links.items[i]);
    bt_free(port->config.allocator, table->links.items);
    bt_id_map_free(port->config.allocator, &table->places);
}

bt_link *bt_link_table_find(const bt_link_table *table, uint32_t connection_id) {
    const uint32_t *place = connection_id ? bt_id_map_find(&table->places, connection_id) : NULL;
    return place ? table->links.items[*place] : NULL;
}

bt_link *bt_link_table_add(const bt_port *port, bt_link_table *table) {
    const baton_allocator *allocator = port->config.allocator;
    size_t count = table->links.count;
    if (count == table->links.capacity &&
        !bt_grow(allocator, &table->links.items, &table->links.capacity, count + 1,
                 sizeof(bt_link *))) {
        return NULL;
    }
    if (!bt_id_map_reserve(allocator, &table->places, count + 1)) return NULL;
    uint32_t connection_id;
    bt_port_random(port, &connection_id, sizeof connection_id);
    while (connection_id == 0 || bt_link_table_find(table, connection_id)) connection_id++;

    bt_link *link = bt_link_create(port, (uint64_t)++table->made << 32 | connection_id);
    if (!link) return NULL;
    bt_id_map_put(allocator, &table->places, connection_id, (uint32_t)count);
    table->links.items[table->links.count++] = link;
    return link;
}

size_t bt_link_table_count(const bt_link_table *table, bt_link_state state) {
    size_t count = 0;
    for (size_t i = 0; i < table->links.count; i++) {
        if (table->links.items[i]->state == state) count++;
    }
    return count;
}

bool bt_link_table_is_full(const bt_port *port, const bt_link_table *table) {
    size_t dialling = bt_link_table_count(table, BT_STATE_DIALLING);
    return dialling + bt_link_table_count(table, BT_STATE_OPEN) >= port->config.max_links;
}

void bt_link_table_excuse_dials(const bt_port *port, const bt_link_table *table, uint64_t away_us) {
    for (size_t i = 0; i < table->links.count; i++) {
        bt_link *link = table->links.items[i];
        if (link->state != BT_STATE_DIALLING) continue;
        link->state_since_us = BT_MIN(link->state_since_us + away_us, port->now_us);
    }
}

void bt_link_table_excuse_peers(const bt_port *port, const bt_link_table *table, uint64_t away_us) {
    for (size_t i = 0; i < table->links.count; i++) {
        bt_link *link = table->links.items[i];
        if (link->state != BT_STATE_OPEN) continue;
        link->excused_us = BT_MIN(link->excused_us + away_us, port->now_us - link->heard_us);
    }
}

static void remove_at(const bt_port *port, bt_link_table *table, size_t place) {
    bt_link *link = table->links.items[place];
    bt_link *last = table->links.items[--table->links.count];
    table->links.items[place] = last;
    bt_id_map_put(port->config.allocator, &table->places, bt_connection_id_of(last->id),
                  (uint32_t)place);
    bt_id_map_remove(&table->places, bt_connection_id_of(link->id));
    bt_link_destroy(port, link);
}

void bt_link_table_sweep(bt_port *port, bt_link_table *table) {
    uint64_t due_us = UINT64_MAX;
    size_t farewells = 0;
    for (size_t place = table->links.count; place-- > 0;) {
        bt_link *link = table->links.items[place];
        bool parting = link->state == BT_STATE_CLOSING || link->state == BT_STATE_DRAINING;
        bool crowded = parting && ++farewells > SPARE_FAREWELLS &&
                       farewells - SPARE_FAREWELLS > port->config.max_links;
        if (crowded || port->now_us >= bt_link_expiry_us(port, link)) bt_link_expire(port, link);
        if (link->state == BT_STATE_ENDED && !link->visible) {
            remove_at(port, table, place);
        } else {
            uint64_t expiry_us = bt_link_expiry_us(port, link);
            due_us = BT_MIN(due_us, expiry_us);
        }
    }
    port->sweep_due_us = due_us;
}
