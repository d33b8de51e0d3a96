/* The checks that the public calls share: whether an id names something, whether this machine may
 * read or write it, and whether a value fits. Each failure leaves the whole sentence. */
#ifndef BT_WORLD_ACCESS_H
#define BT_WORLD_ACCESS_H

#include "world/rows.h"

/* One field of one entity. */
typedef struct bt_place {
    bt_row *row;
    const bt_field *field;
} bt_place;

/* Also finds the despawned entity of the current notice. NULL for neither. */
bt_row *bt_readable_row(const baton_world *world, baton_entity entity);
/* Errors: STALE. */
baton_result bt_access_row(const baton_world *world, baton_entity entity, bt_row **row);
/* `act` is what only the host may do, such as "spawn". Errors: DENIED. */
baton_result bt_access_as_host(const baton_world *world, const char *act);
/* 0 passes. Errors: STALE, ARGUMENT. */
baton_result bt_access_player(const baton_world *world, baton_player player);

bool bt_may_read(const baton_world *world, const bt_row *row, const bt_field *field);
/* Errors: ARGUMENT, STALE, and HIDDEN or DENIED. */
baton_result bt_access_to_read(const baton_world *world, baton_entity entity, baton_field field,
                               unsigned kinds, bt_place *place);
baton_result bt_access_to_write(baton_world *world, baton_entity entity, baton_field field,
                                unsigned kinds, bt_place *place);

/* As bt_cell_from_value, and a player must have a record, unless `world` is NULL. The error text
 * lacks its subject. */
baton_result bt_accept_value(const baton_world *world, const bt_shape *shape,
                             const baton_value *value, bt_word *cell);
/* Puts the field before an error text that lacks its subject. */
void bt_blame_field(const bt_field *field);
/* Warns, once for each field, when a write has taken it to half of its ceiling. */
void bt_watch_ceiling(baton_world *world, const bt_field *field, size_t bytes);

#endif
